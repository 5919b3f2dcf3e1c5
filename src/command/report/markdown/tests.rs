use super::*;

const BEGIN: &str = "<!-- tinsel:begin -->\n";
const END: &str = "<!-- tinsel:end -->\n";
const ROW: &str = "| 2021 day 2 | New | 1 ns | 1 ns | 1 ns | 3 ns |";

fn id(key: &str) -> PuzzleId {
    PuzzleId::from_key(key).unwrap()
}

fn readme_info() -> ReadmeInfo {
    let [date, machine, compiler] = ["2021-12-02", "Z80", "rustc 1.0"].map(str::to_owned);
    ReadmeInfo { date, machine, compiler, ..ReadmeInfo::default() }
}

fn updated(readme: &str) -> Result<String> {
    update_timings(readme, &[(id("2021/2"), ROW.to_owned())], &readme_info())
}

#[test]
fn markers_in_code_do_not_count() {
    let block = updated(&format!("{BEGIN}{END}")).unwrap();
    assert!(block.contains(ROW));
    for code in [
        format!("```\n{BEGIN}```\n"),
        format!("~~~ html\n{BEGIN}```\n{END}~~~\n"),
        format!("````md\n```\n{BEGIN}```\n````\n"),
        format!("1. ```\n   {BEGIN}   ```\n"),
        format!("    {BEGIN}\t{END}"),
        "```inline```\n".to_owned(),
    ] {
        let mine = format!("{code}\nMy text\n");
        assert_eq!(updated(&format!("{mine}{BEGIN}{END}")).unwrap(), format!("{mine}{block}"));
        assert_eq!(updated(&mine).unwrap(), format!("{mine}\n## Timings\n\n{block}"));
    }
}

#[test]
fn an_ambiguous_block_or_an_unclosed_fence_is_an_error() {
    let error = |readme: String| updated(&readme).unwrap_err().to_string();
    assert!(error(format!("{BEGIN}Mine\n{BEGIN}{END}")).contains("on lines 1 and 3"));
    assert!(error(format!("{END}{BEGIN}")).contains("comes before"));
    assert!(error("Mine\n```sh\nls\n".to_owned()).contains("fence on line 2 is never closed"));
    let twice = format!("{BEGIN}{ROW}\n\n### My old laptop\n\n{ROW}\n{END}");
    assert!(error(twice).contains("two timings tables for 2021"));
    let conflict = format!("{BEGIN}<<<<<<< HEAD\n{ROW}\n=======\n>>>>>>> other\n{END}");
    assert!(error(conflict).contains("merge conflict"));
}

#[test]
fn a_sentence_that_the_user_has_added_to_a_note_is_kept() {
    let line = "Last timed on 2020-01-01, on Z80, with rustc 0.9. It was on battery.\n";
    assert!(updated(&format!("{BEGIN}{line}{END}")).unwrap().contains(line));
}

#[test]
fn an_earlier_block_is_split_into_years_and_gets_stars_and_links() {
    let old = format!(
        "{BEGIN}{}\n\
         | 2020 day 7 | Old \\[1\\](x) (ran once) | 1.00 µs | 2.00 s |  | 2.00 s |\n\
         | 2020 day 8 | Deleted | 1.00 µs | 1.00 s |  | 1.00 s |\n\
         | 2022 day 1 | Tiny (sample) | < 1 µs | 2.00 µs | 3.00 µs | 5.50 µs | Mine |\n\
         | my_game | Bonus | 1.00 µs | 2.00 µs |  | 3.00 µs |\n\
         | **Total** | | 1.00 s | 2.00 s | 3.00 µs | 3.00 s |\n{END}",
        HEADER.join("\n")
    );
    let mut info = readme_info();
    for day in ["2019/1", "2020/7", "2021/2", "2022/1", "my_game"].map(id) {
        info.code.insert(day.clone(), day.examples_path().replace(".toml", ".rs"));
    }
    info.stars.extend([(id("2020/7"), 1), (id("2021/2"), 2)]);
    let rows = [(id("2021/2"), ROW.to_owned())];
    let new = update_timings(&old, &rows, &info).unwrap();
    insta::assert_snapshot!(new);

    // A fresh clone knows of no stars.
    info.stars.clear();
    assert_eq!(update_timings(&new, &rows, &info).unwrap(), new);
    assert_eq!(update_timings(&old, &[], &info).unwrap(), old);
    let earlier = [(id("2019/1"), ROW.replace("2021 day 2", "2019 day 1"))];
    let with_earlier = update_timings(&new, &earlier, &info).unwrap();
    assert!(with_earlier.starts_with(&format!("{BEGIN}### 2019\n")));
    assert!(with_earlier.ends_with(&format!("|\n\n{}", &new[BEGIN.len()..])), "{with_earlier}");
}

#[test]
fn the_users_lines_in_the_block_are_kept() {
    let notes = "#### My 2021\n\n| Day | Note |\n|---|---|\n| 2021 day 2 | Hard |\n";
    let with_table = |rows: &str, footer: &str| {
        format!(
            "{BEGIN}{notes}\n| Tag | Titel | P | 1 | 2 | Summe |\n|-|-|-|-|-|-|\n\
             | 2021 day 1 | A\\|B | | | | 1 ms |\n{rows}\
             | **All** | | | | | 1 ms |\n\nBye\n{footer}{END}"
        )
    };
    let total = "| **Total** |  | < 1 µs | < 1 µs | < 1 µs | 1.00 ms |";
    let footer = "\nLast timed on 2021-12-02, on Z80, with rustc 1.0.\n";
    assert_eq!(
        updated(&with_table("", "")).unwrap(),
        with_table(&format!("{ROW}\n{total}\n"), footer)
    );
    assert_eq!(
        updated(&with_table("| 2021 day 2 | Old | | | | 9 ms | Mine |\n", footer)).unwrap(),
        with_table(&format!("{ROW} Mine |\n{total}\n"), footer)
    );
}

#[test]
fn total_is_an_upper_bound_if_times_below_the_resolution_could_change_it() {
    assert_eq!(years::format_total(&[0.0]), "< 1 µs");
    assert_eq!(years::format_total(&[0.0, 0.0, 2e3]), "< 4.00 µs");
    assert_eq!(years::format_total(&[0.0, 0.0, 2e6]), "2.00 ms");
}
