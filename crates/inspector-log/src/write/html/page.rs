//! The page's markup. All text passes through here, and is escaped.

use std::fmt::Display;

use core_tensor::escape_controls;

use super::chart::{Chart, Color};
use crate::Result;

/// The most items below a finding.
const MAX_ITEMS: usize = 12;

/// The most characters of a sentence, and of a table cell. Names in a log can be of any length.
const MAX_SENTENCE_LEN: usize = 600;
const MAX_CELL_LEN: usize = 200;

#[derive(Clone, Copy)]
pub(super) enum Tone {
    Good,
    Caution,
    Bad,
}

pub(super) struct Page {
    html: String,
}

impl Page {
    pub(super) fn new(title: &str) -> Self {
        let html = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n",
            include_str!("style.css")
        );
        Self { html }
    }

    pub(super) fn finish(self) -> String {
        self.html + "</body>\n</html>\n"
    }

    pub(super) fn heading(&mut self, text: impl Display) {
        self.element("h2", "", text);
    }

    pub(super) fn subheading(&mut self, text: impl Display) {
        self.element("h3", "", text);
    }

    pub(super) fn note(&mut self, text: impl Display) {
        self.element("p", " class=\"note\"", text);
    }

    /// A box with one sentence, and below it the first of `total` pieces of evidence.
    pub(super) fn finding(
        &mut self,
        tone: Tone,
        sentence: impl Display,
        evidence: impl IntoIterator<Item = impl Display>,
        total: usize,
    ) {
        let class = ["good", "caution", "bad"][tone as usize];
        self.html += &format!("<div class=\"finding {class}\">\n");
        self.element("strong", "", sentence);
        if total > 0 {
            self.html += "<ul>\n";
            for item in evidence.into_iter().take(MAX_ITEMS) {
                self.element("li", "", item);
            }
            if total > MAX_ITEMS {
                self.element("li", "", format_args!("and {} more", total - MAX_ITEMS));
            }
            self.html += "</ul>\n";
        }
        self.html += "</div>\n";
    }

    /// A heading that ends in `>` aligns its column to the right.
    pub(super) fn table<const N: usize>(&mut self, headings: [&str; N], rows: &[[String; N]]) {
        let classes = headings.map(|text| {
            if text.ends_with('>') {
                " class=\"number\""
            } else {
                ""
            }
        });
        self.html += "<div class=\"scroll\"><table>\n<tr>\n";
        for (text, class) in headings.iter().zip(classes) {
            self.element("th", class, text.trim_end_matches('>'));
        }
        for row in rows {
            self.html += "</tr>\n<tr>\n";
            for (text, class) in row.iter().zip(classes) {
                self.element("td", class, clip(text, MAX_CELL_LEN));
            }
        }
        self.html += "</tr>\n</table></div>\n";
    }

    /// Charts side by side, with one legend below them.
    pub(super) fn charts(&mut self, charts: &[Chart], legend: &[(Color, String)]) -> Result<()> {
        self.html += "<div class=\"row\">\n";
        for chart in charts {
            self.html += "<figure>\n";
            self.element("figcaption", "", chart.title);
            self.html += &chart.to_svg()?;
            self.html += "</figure>\n";
        }
        self.html += "</div>\n<div class=\"legend\">\n";
        for (color, label) in legend {
            let label = escape(&clip(label, MAX_CELL_LEN));
            self.html += &format!("<span><i style=\"background:#{color:x}\"></i>{label}</span>\n");
        }
        self.html += "</div>\n";
        Ok(())
    }

    fn element(&mut self, tag: &str, attributes: &str, text: impl Display) {
        let text = escape(&clip(&text.to_string(), MAX_SENTENCE_LEN));
        self.html += &format!("<{tag}{attributes}>{text}</{tag}>\n");
    }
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

fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}
