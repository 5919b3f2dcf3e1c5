//! Draws a profile as a flame graph. A function's width is its share of the samples, and the
//! functions that it calls are stacked on top of it.

use super::chart::{TEXT_COLOUR, escape_xml};
use crate::process::LoadedDay;
use crate::profile::{CallTree, DayProfile};

const WIDTH: f64 = 960.0;
const MARGIN: f64 = 8.0;
const TITLE_HEIGHT: f64 = 32.0;
const ROW_HEIGHT: f64 = 20.0;
const CHAR_WIDTH: f64 = 7.3;
/// Alternate rows of the user's functions differ in colour.
const USER_COLOURS: [&str; 2] = ["#f5a15d", "#f7c262"];
const LIBRARY_COLOUR: &str = "#a9c7e8";

struct Block<'a> {
    name: &'a str,
    node: &'a CallTree,
    /// The number of samples to the left of the block.
    start: usize,
    depth: usize,
}

pub fn svg(day: &LoadedDay, profile: &DayProfile) -> String {
    let mut blocks = vec![Block { name: "all", node: &profile.call_tree, start: 0, depth: 0 }];
    let mut next = 0;
    while let Some(&Block { node, mut start, depth, .. }) = blocks.get(next) {
        for (name, child) in &node.children {
            if profile.share(child.samples) * WIDTH >= 1.0 {
                blocks.push(Block { name, node: child, start, depth: depth + 1 });
            }
            start += child.samples;
        }
        next += 1;
    }

    let rows = blocks.iter().map(|block| block.depth + 1).max().unwrap_or(1);
    let bottom = TITLE_HEIGHT + ROW_HEIGHT * rows as f64;
    let (width, height) = (WIDTH + 2.0 * MARGIN, bottom + MARGIN);
    let title = escape_xml(&super::profile::heading(day, profile));
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='monospace' font-size='12' role='img'>\n\
         <text x='{MARGIN}' y='20' font-size='14' font-weight='bold' fill='{TEXT_COLOUR}'>{title}</text>\n"
    );
    for block in &blocks {
        svg += &draw(block, profile, bottom);
    }
    svg + "</svg>\n"
}

fn draw(&Block { name, node, start, depth }: &Block, profile: &DayProfile, bottom: f64) -> String {
    let share = profile.share(node.samples);
    let (x, width) = (MARGIN + WIDTH * profile.share(start), WIDTH * share);
    let y = bottom - ROW_HEIGHT * (depth + 1) as f64;
    let fill = if node.is_library { LIBRARY_COLOUR } else { USER_COLOURS[depth % 2] };
    let tooltip = format!("{name} {:.1}%", 100.0 * share);
    let label = match ((width - 6.0) / CHAR_WIDTH) as usize {
        0..3 => "".into(),
        room if room >= tooltip.len() => tooltip.as_str().into(),
        room => console::truncate_str(name, room, "…"),
    };
    format!(
        "<g><title>{}</title><rect x='{x:.1}' y='{y}' width='{:.1}' height='{}' rx='2' fill='{fill}'/>\
         <text x='{:.1}' y='{}' fill='#1f2328'>{}</text></g>\n",
        escape_xml(&tooltip),
        width - 0.5,
        ROW_HEIGHT - 1.0,
        x + 3.0,
        y + 14.0,
        escape_xml(&label)
    )
}
