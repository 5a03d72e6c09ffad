//! The parts that a page is made of. maud escapes all text.

use std::fmt::Display;

use core_tensor::{Result, escape_controls};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::{Chart, Color};
use crate::words;

/// The most items below a finding.
const MAX_ITEMS: usize = 12;

/// The most characters of a sentence, and of a table cell. Names in a log can be of any length.
const MAX_SENTENCE_LEN: usize = 600;
const MAX_CELL_LEN: usize = 200;

#[derive(Clone, Copy)]
pub(super) enum Tone {
    Good,
    Neutral,
    Caution,
    Bad,
}

/// A column of a table, with its heading.
#[derive(Clone, Copy)]
pub(super) enum Column {
    Text(&'static str),
    Number(&'static str),
}

pub(super) fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { h1 { (title) } (body) }
        }
        "\n"
    };
    page.into_string()
}

pub(super) fn note(text: impl Display) -> Markup {
    html! { p.note { (sentence(text)) } }
}

/// Says that only the first `shown` of `total` things are shown, if that is so.
pub(super) fn note_if_cut(shown: usize, total: usize, noun: &str) -> Markup {
    html! {
        @if shown < total {
            p.note { "These " (shown) " of " (words::counted(total, noun)) " take the most time." }
        }
    }
}

/// A box with one sentence.
pub(super) fn statement(tone: Tone, text: impl Display) -> Markup {
    html! { div.finding.(tone.class()) { strong { (sentence(text)) } } }
}

/// A box with one sentence above its evidence, or nothing if there is no evidence.
pub(super) fn finding(tone: Tone, text: impl Display, evidence: &[impl Display]) -> Markup {
    finding_of_many(tone, text, evidence, evidence.len())
}

/// A [`finding`] whose evidence is the first of `total` pieces.
pub(super) fn finding_of_many(
    tone: Tone,
    text: impl Display,
    evidence: &[impl Display],
    total: usize,
) -> Markup {
    html! {
        @if total > 0 {
            div.finding.(tone.class()) {
                strong { (sentence(text)) }
                ul {
                    @for item in evidence.iter().take(MAX_ITEMS) { li { (sentence(item)) } }
                    @if let Some(more) = words::and_more(total.saturating_sub(MAX_ITEMS)) {
                        li { (more) }
                    }
                }
            }
        }
    }
}

pub(super) fn table<const N: usize>(
    columns: [Column; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Markup {
    html! {
        div.scroll {
            table {
                tr {
                    @for column in columns { th.number[column.is_number()] { (column.heading()) } }
                }
                @for row in rows {
                    tr {
                        @for (cell, column) in row.iter().zip(columns) {
                            td.number[column.is_number()] { (clip(cell, MAX_CELL_LEN)) }
                        }
                    }
                }
            }
        }
    }
}

/// Charts side by side, with one legend below them.
pub(super) fn charts(charts: &[Chart], legend: &[(Color, String)]) -> Result<Markup> {
    Ok(html! {
        div.row {
            @for chart in charts {
                figure { figcaption { (chart.title) } (PreEscaped(chart.to_svg()?)) }
            }
        }
        div.legend {
            @for (color, label) in legend {
                span { i style=(format!("background:#{color:x}")) {} (clip(label, MAX_CELL_LEN)) }
            }
        }
    })
}

impl Tone {
    fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Neutral => "neutral",
            Self::Caution => "caution",
            Self::Bad => "bad",
        }
    }
}

impl Column {
    fn heading(self) -> &'static str {
        let (Self::Text(heading) | Self::Number(heading)) = self;
        heading
    }

    fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }
}

fn sentence(text: impl Display) -> String {
    clip(&text.to_string(), MAX_SENTENCE_LEN)
}

/// Shortens text in its middle, since host names differ at their end, and spells out control
/// characters.
pub(super) fn clip(text: &str, max_len: usize) -> String {
    let text = escape_controls(text);
    let len = text.chars().count();
    if len <= max_len {
        return text.into_owned();
    }
    let (start, end) = (
        text.chars().take(max_len / 2),
        text.chars().skip(len + 1 - max_len / 2),
    );
    start.chain(['…']).chain(end).collect()
}
