//! Tests `status` and `leaderboard`.

use crate::support::{Reply, Sandbox};

const BOARD: &str = r#"{"event": "2021", "members": {
    "1": {"id": 1, "name": "Ann\u001b[2J\u009b", "stars": 3, "local_score": 9, "completion_day_level": {
        "1": {"1": {"get_star_ts": 1638334865}, "2": {"get_star_ts": 1638338400}},
        "3": {"1": {"get_star_ts": 1638600000}}}},
    "2": {"id": 2, "name": null, "stars": 0, "local_score": 0, "completion_day_level": {}}}}"#;

#[test]
fn leaderboard_is_shown_and_cached_for_15_minutes() {
    let mut sandbox = Sandbox::no_project().logged_in();
    sandbox.site.state().board = BOARD.to_owned();
    sandbox.run("leaderboard 1 --year 2021").ok().has("*·+··").has("(anonymous user #2)");
    sandbox.run("leaderboard 1 --year 2021 --day 1").ok().has("0:01:05  1:00:00  0:58:55");
    sandbox.run("leaderboard 1 --year 2021 --color always").ok().lacks("\x1b[2J").lacks("\u{9b}");
    sandbox.set("AOC_CLOCK_SHIFT", "600");
    assert_eq!(
        sandbox.run("leaderboard 1 --year 2021 --json").ok().json()["members"][0]["local_score"],
        9
    );
    assert_eq!(sandbox.site.take_requests(), ["GET /2021/leaderboard/private/view/1.json"]);

    sandbox.set("AOC_CLOCK_SHIFT", "901");
    sandbox.site.queue_reply(Reply::Redirect("/".to_owned()));
    sandbox.run("leaderboard 1 --year 2021").fails_with("you are not on it");
}

#[test]
fn shared_link_sends_no_token() {
    let sandbox = Sandbox::no_project().logged_in();
    sandbox.site.state().board = BOARD.to_owned();
    let link = format!("{}/2021/leaderboard/private/view/7?view_key=k3y", sandbox.site.url);
    sandbox.run(&format!("leaderboard {link}")).ok();
    assert_eq!(sandbox.site.state().requests[0].header("cookie"), None);
    assert_eq!(
        sandbox.site.take_requests(),
        ["GET /2021/leaderboard/private/view/7.json?view_key=k3y"]
    );
    assert_eq!(sandbox.run("leaderboard --year 2021 --json").ok().json()["id"], 7);
    assert!(!sandbox.read(sandbox.cache().join("last-board.toml")).contains("k3y"));
}

#[test]
fn status_is_offline_unless_refreshed() {
    let sandbox = Sandbox::no_project().logged_in();
    sandbox.run("status").ok().has("2022: 0 stars, 1 day written");
    assert!(sandbox.site.take_requests().is_empty());
    sandbox.run("status --refresh").ok();
    let days = &sandbox.run("status --json").ok().json()["years"][0]["days"];
    assert_eq!(days[1]["written"], true);
    assert_eq!(days[2]["stars"], 2);
    assert_eq!(sandbox.site.take_requests(), ["GET /2022"]);
}
