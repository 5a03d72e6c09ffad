//! Whatever rows the pages give, SQLite gives too.

use std::array;
use std::fs;
use std::path::Path;

use rusqlite::Connection;

use super::super::file::DatabaseFile;
use super::super::value::cell;
use crate::model::Cell;

type Row = [Cell; 4];

const TABLE: &str = "CREATE TABLE t (id INTEGER PRIMARY KEY, guid TEXT, a BIGINT, r REAL, z TEXT);";

/// Rows whose ids and values have every width and both signs, some too long for one page.
fn rows(count: usize) -> String {
    format!(
        "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {count})
        INSERT INTO t (id, guid, a, r, z) SELECT (i - 9) * (i - 9) * (i - 9) * 1000003, 'guid',
            iif(i % 67 = 66, NULL, ((1 << (i % 67)) - i % 2) * iif(i % 5, 1, -1)), i / 4.0,
            hex(zeroblob(iif(i % 50, 1, i * 7))) FROM n;"
    )
}

fn write(path: &Path, sql: &str) {
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

/// The rows that the pages give and whether those are all, checked against a query.
fn compare(path: &Path) -> Option<(usize, bool)> {
    let file = DatabaseFile::at(path).ok()?;
    let connection = file.connect().ok()?;
    let mut fast: Vec<Row> = Vec::new();
    let columns = [Some("r"), None, Some("ID"), Some("a")];
    let is_whole = super::scan(&file, &connection, "t", columns, |row| {
        fast.push(row);
        Ok(())
    })
    .unwrap();

    let mut query = connection.prepare("SELECT r, NULL, id, a FROM t").ok()?;
    let cells = |row: &rusqlite::Row<'_>| Ok(array::from_fn(|i| cell(row.get_ref_unwrap(i))));
    let plain: Vec<rusqlite::Result<Row>> = query.query_map([], cells).ok()?.collect();
    let fast: Vec<_> = fast.into_iter().map(Ok).collect();
    assert!(plain.starts_with(&fast));
    assert!(!is_whole || plain.len() == fast.len());
    Some((fast.len(), is_whole))
}

fn compare_made_by(sql: &str) -> (usize, bool) {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("t.db"), sql);
    compare(&folder.path().join("t.db")).unwrap()
}

#[test]
fn ordinary_tables_are_read_whole() {
    for page_size in [512, 4096, 65536] {
        let sql = format!("PRAGMA page_size = {page_size}; {TABLE} {}", rows(6000));
        assert_eq!(compare_made_by(&sql), (6000, true));
        let with_gaps = format!("{sql} DELETE FROM t WHERE r >= 100 AND r < 1100");
        assert_eq!(compare_made_by(&with_gaps), (2000, true));
    }
}

#[test]
fn unusual_tables_are_left_to_sqlite() {
    for (usual, unusual) in [
        ("PRIMARY KEY", "PRIMARY KEY DESC"),
        ("id INTEGER", "id BIGINT"),
        ("guid TEXT", "g AS (1), guid TEXT"),
        ("a BIGINT", "a FLOAT"),
        ("TEXT);", "TEXT) WITHOUT ROWID;"),
    ] {
        let sql = TABLE.replace(usual, unusual) + &rows(30);
        assert_eq!(compare_made_by(&sql), (0, false), "{unusual}");
    }
}

#[test]
fn an_unusual_row_stops_the_scan() {
    for change in [
        "UPDATE t SET a = 'text' WHERE r = 5",
        "UPDATE t SET guid = hex(zeroblob(9000)) WHERE r = 5",
    ] {
        let sql = format!("{TABLE} {} {change}", rows(30));
        assert_eq!(compare_made_by(&sql), (20, false), "{change}");
    }
    let added = "CREATE TABLE t (id INTEGER PRIMARY KEY, r REAL); INSERT INTO t VALUES (1, 2);
        ALTER TABLE t ADD a INTEGER DEFAULT 7";
    assert_eq!(compare_made_by(added), (0, false));
}

#[test]
fn damage_gives_no_row_that_sqlite_would_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.db");
    write(
        &path,
        &format!("PRAGMA page_size = 512; {TABLE} {}", rows(45)),
    );
    let sound = fs::read(&path).unwrap();
    let mut stopped = 0;
    for place in 512..sound.len() {
        let mut damaged = sound.clone();
        damaged[place] ^= 1 << (place % 8);
        fs::write(&path, damaged).unwrap();
        stopped += usize::from(compare(&path).is_some_and(|(_, is_whole)| !is_whole));
    }
    assert!(stopped > 100, "only {stopped} changes were noticed");
}
