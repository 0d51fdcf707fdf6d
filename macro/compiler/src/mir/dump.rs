//! The graph as text.

use std::fmt::{Display, Formatter, Result};

use proc_macro2::TokenStream;

use super::{Graph, Polled, SegmentId, SlotId, Step, state_name};
use crate::front::describe::one_line;

impl Display for Graph {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        for slot in &self.slots {
            let plain = if slot.plain { ", plain" } else { "" };
            writeln!(out, "slot {}: {:?}, scope {}{plain}", slot.name, slot.role, slot.scope.0)?;
        }
        for question in &self.questions {
            writeln!(out, "ask {question}")?;
        }
        for &(label, segment) in &self.arms.arms {
            writeln!(out, "{}:", self.arms.labels[label.0].name)?;
            self.dump_segment(out, segment, 1)?;
        }
        writeln!(out, "flow:")?;
        for node in self.flow.nodes() {
            let state = self.suspensions.iter().position(|&it| it == node);
            let event = match (self.flow.event(node), state) {
                (Some((slot, action)), _) => format!(" {action:?} {}", self.slots[slot.0].name),
                (None, Some(state)) => format!(" {}", state_name(state)),
                (None, None) => String::new(),
            };
            let successors: Vec<_> = self.flow.successors(node).iter().map(|it| it.0).collect();
            writeln!(out, "    {}{event} -> {successors:?}", node.0)?;
        }
        Ok(())
    }
}

impl Graph {
    fn dump_segment(&self, out: &mut Formatter<'_>, segment: SegmentId, depth: usize) -> Result {
        let (name, code) =
            (|slot: &SlotId| &self.slots[slot.0].name, |it: &TokenStream| one_line(it.clone()));
        for step in &self.arms.segments[segment.0] {
            let lines = match step {
                Step::Leaf(leaf) => vec![(code(leaf), None)],
                Step::Set(slot, value) => {
                    vec![(format!("set {} = {}", name(slot), code(value)), None)]
                }
                Step::Start { future, awaited, .. } => {
                    vec![(format!("start {} = {}", name(future), code(awaited)), None)]
                }
                Step::Suspend { future, output, .. } => {
                    let future = match future {
                        Polled::Stored(slot) | Polled::Ending(slot) => name(slot).to_string(),
                        Polled::Anew(future) => code(future),
                    };
                    vec![(format!("suspend {output} = {future}"), None)]
                }
                Step::Drop(slot, _) => vec![(format!("drop {}", name(slot)), None)],
                Step::Line(_) => Vec::new(),
                Step::Goto(label) => {
                    vec![(format!("goto {}", self.arms.labels[label.0].name), None)]
                }
                Step::If { test, then, otherwise } => {
                    vec![
                        (format!("if {}", code(test)), Some(*then)),
                        ("else".into(), Some(*otherwise)),
                    ]
                }
                Step::Match { subject, heads, bodies } => {
                    let arms = heads.iter().zip(bodies);
                    let arms = arms
                        .map(|(head, &body)| (format!("case {}", code(&head.pattern)), Some(body)));
                    [(format!("match {}", code(subject)), None)].into_iter().chain(arms).collect()
                }
                Step::LetElse { head, otherwise, .. } => {
                    vec![(format!("{} else", code(head)), Some(*otherwise))]
                }
            };
            for (line, branch) in lines {
                writeln!(out, "{}{line}", "    ".repeat(depth))?;
                branch.into_iter().try_for_each(|it| self.dump_segment(out, it, depth + 1))?;
            }
        }
        Ok(())
    }
}
