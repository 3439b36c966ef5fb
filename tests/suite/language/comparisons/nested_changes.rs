//! A change deep inside a `Hash` is made as a plain model of it says, or is an error that changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{programs, session};

const START: &str = "
    fn bump() { this.n += 1 }
    fn put(x) { this.push(x) }
    fn mark(set, x) { set.add(x); }
    fn note(table, k, x) { table[k].list.push(x); }
    let h = Hash(#{n: 0, list: [], seen: Set(), sub: Hash([])});
    let holder = #{tables: [h]};";
const SHOW: &str =
    "h.keys().sorted().map(|k| [k, h[k].n, h[k].list, h[k].seen.sorted(), h[k].sub.sorted()])";

#[derive(Default)]
struct Record {
    n: i64,
    list: Vec<i64>,
    seen: BTreeSet<i64>,
    sub: BTreeMap<i64, Vec<i64>>,
}

enum Outcome {
    Changes(fn(&mut Record, i64)),
    Reads,
    IsLost,
}
use Outcome::{Changes, IsLost, Reads};

/// `H` is the table, `K` a key and `X` a number.
const STATEMENTS: &[(&str, Outcome)] = &[
    ("H[K].n += X", Changes(|record, x| record.n += x)),
    ("H[K].n += 0", Changes(|_, _| ())),
    ("H[K][\"n\"] = X", Changes(|record, x| record.n = x)),
    ("H[K].bump()", Changes(|record, _| record.n += 1)),
    ("H[K].bump().type_of()", Changes(|record, _| record.n += 1)),
    ("H[K].list.push(X)", Changes(|record, x| record.list.push(x))),
    ("H[K].list.put(X)", Changes(|record, x| record.list.push(x))),
    ("H[K].list += [X]", Changes(|record, x| record.list.push(x))),
    ("push(H[K].list, X)", Changes(|record, x| record.list.push(x))),
    ("let r = [push(H[K].list, X)]", Changes(|record, x| record.list.push(x))),
    ("note(H, K, X)", Changes(|record, x| record.list.push(x))),
    ("let r = H[K]; r.list.push(X); H[K] = r", Changes(|record, x| record.list.push(x))),
    ("H[K].seen.add(X)", Changes(|record, x| record.seen.extend([x]))),
    ("mark(H[K].seen, X)", Changes(|record, x| record.seen.extend([x]))),
    ("let r = H[K]; r.seen.add(X)", Changes(|record, x| record.seen.extend([x]))),
    ("for r in [H[K]] { r.seen.add(X); }", Changes(|record, x| record.seen.extend([x]))),
    ("H[K].sub[X].push(1)", Changes(|record, x| record.sub.entry(x).or_default().push(1))),
    (
        "let t = H[K].sub; t[X] += [2]",
        Changes(|record, x| record.sub.entry(x).or_default().push(2)),
    ),
    ("H[K].list.len() + H[K].sub[X].len()", Reads),
    ("X in H[K].seen", Reads),
    ("H[K].list.map(|x| x + H[K].n)", Reads),
    ("let r = H[K]; r.n += X", IsLost),
    ("let r = H[K].list; r.put(X)", IsLost),
    ("for r in [H[K]] { r.bump() }", IsLost),
    ("[H[K]].each(|r| r.list.push(X))", IsLost),
    ("H.fetch(K, #{list: []}).list.push(X)", IsLost),
];
const TABLES: [&str; 3] = ["h", "holder.tables[0]", "holder.tables.last()"];
const SURROUNDINGS: [&str; 4] = [
    "{ S; }",
    "for once in 0..1 { S; }",
    "[0].each(|once| { S; })",
    "fn run(h, holder) { S; } run(h, holder)",
];

#[test]
fn nested_changes_follow_the_model() {
    let mut session = session();
    for mut chance in programs(100) {
        session.evaluate(START).unwrap();
        let (mut model, mut entries) = (BTreeMap::<i64, Record>::new(), Vec::new());
        for _ in 0..8 {
            let (statement, outcome) = STATEMENTS.choose(&mut chance).unwrap();
            let (key, x) = (chance.random_range(0..3), chance.random_range(1..4));
            // Rhai cannot assign to what a method gives, nor does `push(...)` follow one.
            let has_target = statement.contains("H[K] =")
                || statement.contains("push(H")
                || statement.starts_with('H') && statement.contains('=');
            let table = TABLES[..3 - usize::from(has_target)].choose(&mut chance).unwrap();
            let statement = statement
                .replace('H', table)
                .replace('K', &key.to_string())
                .replace('X', &x.to_string());
            let entry = SURROUNDINGS.choose(&mut chance).unwrap().replace('S', &statement);
            let error = session.evaluate(&entry).err().map(|error| error.to_string());
            entries.push(entry);
            match (outcome, &error) {
                (Changes(change), None) => change(model.entry(key).or_default(), x),
                (Reads, None) => {}
                (IsLost, Some(error)) if error.contains("this change is lost") => {}
                _ => panic!("{entries:#?}\n{}", error.unwrap_or_default()),
            }
        }
        let rows = model.iter().map(|(key, Record { n, list, seen, sub })| {
            let sub: Vec<String> =
                sub.iter().map(|(key, list)| format!("[{key}, {list:?}]")).collect();
            format!("[{key}, {n}, {list:?}, {:?}, [{}]]", Vec::from_iter(seen), sub.join(", "))
        });
        let expected = format!("[{}]", rows.collect::<Vec<_>>().join(", "));
        assert_eq!(session.inspect(SHOW).unwrap(), expected, "{entries:#?}");
    }
}
