//! Draws the diagram like a railway line.
//!
//! The states stand in a column, in the order of the source. Below each, every edge that leaves it
//! has a row for its label, so no two labels can collide. An edge to the next state goes straight
//! down; the others join a track on the right, of which each target has one for each direction.

use std::collections::BTreeMap;
use std::ops::Range;

use html_escape::encode_text;
use unicode_width::UnicodeWidthStr;
use unsugar_compiler::outline::{Condition, Edge, Outline, State};

use super::edge_lines;

const MARGIN: usize = 8;
/// The `x` of the line that runs down through the states.
const SPINE: usize = MARGIN + 22;
const LABEL: usize = SPINE + 20;
const STATE_HEIGHT: usize = 32;
const LINE_HEIGHT: usize = 16;
const TRACK_GAP: usize = 16;
const ARROW: usize = 7;
/// The radius of a bend.
const BEND: usize = 7;

/// Variables let a page choose other colors.
const STYLE: &str = "\
.diagram text{font:12px ui-monospace,'DejaVu Sans Mono',Menlo,Consolas,monospace;white-space:pre;fill:var(--text,#1f2430)}\
.diagram .paper{fill:var(--card,#fff)}\
.diagram .state rect{fill:var(--tint,#f3f5f9);stroke:var(--line,#8b94a5)}\
.diagram .name{font-weight:700}\
.diagram .edge path{fill:none;stroke:var(--line,#8b94a5);stroke-width:1.3}\
.diagram .edge polygon{fill:var(--line,#8b94a5)}\
.diagram .edge text{fill:var(--faint,#596273)}\
.diagram .failure path{stroke-dasharray:4 3}";

/// A monospace letter is about 0.6 of the font's size wide.
fn text_width(text: &str) -> usize {
    (text.width() * 73).div_ceil(10)
}

/// The target of a track, and whether it runs upwards.
type Track = (usize, bool);

fn track(edge: &Edge) -> Track {
    (edge.to, edge.to <= edge.from)
}

struct Row<'a> {
    edge: &'a Edge,
    /// The middle of the label's first line, where the edge turns off.
    y: usize,
    is_straight: bool,
}

struct Drawing<'a> {
    /// The `y` of each state.
    tops: Vec<usize>,
    rows: Vec<Row<'a>>,
    /// The `x` of the right side of the states.
    right: usize,
    /// The `x` of each track.
    tracks: BTreeMap<Track, usize>,
}

pub fn svg(outline: &Outline) -> String {
    let drawing = Drawing::of(outline);
    let width = drawing.tracks.values().copied().fold(drawing.right, usize::max) + MARGIN;
    let height = drawing.tops.last().unwrap_or(&0) + STATE_HEIGHT + MARGIN;
    let edges: String = drawing.rows.iter().map(|row| drawing.edge(row)).collect();
    let states: String =
        outline.states.iter().enumerate().map(|(at, it)| drawing.state(at, it)).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"diagram\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"The states of {}\">\n\
         <style>{STYLE}</style>\n<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n{edges}{states}</svg>\n",
        outline.future
    )
}

impl<'a> Drawing<'a> {
    fn of(outline: &'a Outline) -> Self {
        let (mut tops, mut rows, mut y) = (Vec::new(), Vec::new(), MARGIN);
        for state in 0..outline.states.len() {
            tops.push(y);
            y += STATE_HEIGHT + 4;
            let mut edges: Vec<_> = outline.edges.iter().filter(|it| it.from == state).collect();
            let is_onward = |it: &&Edge| it.to == state + 1 && it.condition != Condition::Failure;
            let straight = edges.iter().rposition(is_onward).map(|at| edges.remove(at));
            let turning = edges.into_iter().map(|edge| (edge, false));
            for (edge, is_straight) in turning.chain(straight.map(|edge| (edge, true))) {
                let lines = edge_lines(edge).len().max(usize::from(!is_straight));
                rows.push(Row { edge, y: y + LINE_HEIGHT / 2 + 2, is_straight });
                y += lines * LINE_HEIGHT + 4;
            }
            y += 12;
        }

        let states = outline.states.iter().map(|state| {
            MARGIN
                + 24
                + text_width(&format!(
                    "{}  {}",
                    state.name,
                    state.awaiting.as_deref().unwrap_or("")
                ))
        });
        let labels =
            outline.edges.iter().flat_map(edge_lines).map(|line| LABEL + text_width(&line));
        let right = states.chain(labels).max().unwrap_or(0);
        let mut drawing = Self { tops, rows, right, tracks: BTreeMap::new() };
        drawing.lay_tracks();
        drawing
    }

    /// Where a track meets the side of its target.
    fn arrival(&self, (target, is_upward): Track) -> usize {
        self.tops[target] + if is_upward { STATE_HEIGHT - 10 } else { 10 }
    }

    /// Short tracks go inside, and those that do not overlap share a lane.
    fn lay_tracks(&mut self) {
        let mut extents = BTreeMap::<Track, Range<usize>>::new();
        for Row { edge, y, .. } in self.rows.iter().filter(|row| !row.is_straight) {
            let arrival = self.arrival(track(edge));
            let extent = extents.entry(track(edge)).or_insert(arrival..arrival);
            *extent = extent.start.min(*y)..extent.end.max(*y);
        }
        let mut extents: Vec<_> = extents.into_iter().collect();
        extents.sort_by_key(|(_, extent)| extent.len());
        let mut lanes = Vec::<Vec<Range<usize>>>::new();
        for (track, extent) in extents {
            let is_apart =
                |other: &Range<usize>| other.end < extent.start || extent.end < other.start;
            let lane =
                lanes.iter().position(|lane| lane.iter().all(is_apart)).unwrap_or(lanes.len());
            lanes.resize_with(lanes.len().max(lane + 1), Vec::new);
            lanes[lane].push(extent);
            self.tracks.insert(track, self.right + 8 + (lane + 1) * TRACK_GAP);
        }
    }

    fn edge(&self, Row { edge, y, is_straight }: &Row<'_>) -> String {
        let start = format!("M{SPINE} {}", self.tops[edge.from] + STATE_HEIGHT);
        let (path, head) = if *is_straight {
            let (tip, base) = (self.tops[edge.to], self.tops[edge.to] - ARROW);
            (
                format!("{start}V{base}"),
                format!("{SPINE},{tip} {},{base} {},{base}", SPINE - 4, SPINE + 4),
            )
        } else {
            let (track, (tip, base)) = (track(edge), (self.right, self.right + ARROW));
            let (x, arrival) = (self.tracks[&track], self.arrival(track));
            let (sign, end) = if track.1 { ("-", arrival + BEND) } else { ("", arrival - BEND) };
            // The line breaks off for its label.
            let (gap, label) = (LABEL - 5, edge_lines(edge).into_iter().next());
            let after = label.map_or(gap, |label| LABEL + text_width(&label) + 5);
            let out = format!(
                "{start}V{}q0 {BEND} {BEND} {BEND}H{gap}M{after} {y}H{}",
                y - BEND,
                x - BEND
            );
            let back = format!(
                "q{BEND} 0 {BEND} {sign}{BEND}V{end}q0 {sign}{BEND} -{BEND} {sign}{BEND}H{base}"
            );
            (out + &back, format!("{tip},{arrival} {base},{} {base},{}", arrival - 4, arrival + 4))
        };
        let lines = edge_lines(edge).into_iter().enumerate().map(|(at, line)| {
            let baseline = y + at * LINE_HEIGHT + 4;
            format!("<text x=\"{LABEL}\" y=\"{baseline}\">{}</text>", encode_text(&line))
        });
        let failure = if edge.condition == Condition::Failure { " failure" } else { "" };
        format!(
            "<g class=\"edge{failure}\" data-state=\"{}\"><path d=\"{path}\"/><polygon points=\"{head}\"/>{}</g>\n",
            edge.from,
            lines.collect::<String>()
        )
    }

    fn state(&self, position: usize, state: &State) -> String {
        let (top, width) = (self.tops[position], self.right - MARGIN);
        let radius = if state.awaiting.is_some() { 5 } else { 10 };
        let awaiting = state.awaiting.iter().map(|it| format!("  {}", encode_text(it)));
        format!(
            "<g class=\"state\" data-state=\"{position}\">\
             <rect x=\"{MARGIN}\" y=\"{top}\" width=\"{width}\" height=\"{STATE_HEIGHT}\" rx=\"{radius}\"/>\
             <text x=\"{}\" y=\"{}\"><tspan class=\"name\">{}</tspan>{}</text></g>\n",
            MARGIN + 12,
            top + 20,
            state.name,
            awaiting.collect::<String>()
        )
    }
}
