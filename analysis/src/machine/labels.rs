//! Names the starts of blocks and the other places that are jumped to, and uses those names.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Line;
use super::decode::Control;

/// A line that still has addresses in place of labels.
pub(super) struct Draft<'a> {
    pub(super) line: Line,
    /// What it is for, if it is in no block.
    pub(super) purpose: &'a str,
    pub(super) control: Option<Control>,
    pub(super) target: Option<i64>,
    pub(super) reference: Option<i64>,
}

/// The position of the draft that has a byte of the code.
pub(super) fn holding(drafts: &[Draft<'_>], offset: usize) -> Option<usize> {
    let position = drafts.partition_point(|draft| draft.line.bytes.end <= offset);
    (position < drafts.len()).then_some(position)
}

fn starting_at(drafts: &[Draft<'_>], offset: i64) -> Option<usize> {
    let offset = usize::try_from(offset).ok()?;
    holding(drafts, offset).filter(|&position| drafts[position].line.bytes.start == offset)
}

/// `address` is where the code was installed, for the targets that lie outside it.
pub(super) fn insert(drafts: Vec<Draft<'_>>, address: u64) -> Vec<Line> {
    let positions = |pick: fn(&Draft<'_>) -> Option<i64>| -> Vec<Option<usize>> {
        drafts.iter().map(|draft| starting_at(&drafts, pick(draft)?)).collect()
    };
    let (targets, references) = (positions(|it| it.target), positions(|it| it.reference));
    let wanted: FxHashSet<usize> = targets.iter().chain(&references).flatten().copied().collect();
    let (names, mut labels) = name(&drafts, &wanted);

    let mut lines = Vec::with_capacity(drafts.len() + labels.len());
    let mut moved_to = Vec::with_capacity(drafts.len());
    for (position, Draft { mut line, target, .. }) in drafts.into_iter().enumerate() {
        lines.extend(labels.remove(&position));
        line.target = targets[position];
        match (line.target, target) {
            (Some(within), _) => line.text.push_str(&names[&within]),
            (None, Some(far)) => line.text += &format!("{:#x}", address.wrapping_add_signed(far)),
            (None, None) => {}
        }
        if let Some(referred) = references[position] {
            line.add_remark(&names[&referred]);
        }
        moved_to.push(lines.len());
        lines.push(line);
    }
    for target in lines.iter_mut().filter_map(|line| line.target.as_mut()) {
        *target = moved_to[*target];
    }
    lines
}

/// The name of each wanted draft, and the label to put before a draft.
fn name(
    drafts: &[Draft<'_>],
    wanted: &FxHashSet<usize>,
) -> (BTreeMap<usize, String>, BTreeMap<usize, Line>) {
    let (mut names, mut labels) = (BTreeMap::new(), BTreeMap::new());
    let (mut seen, mut others) = (FxHashSet::default(), 0);
    // The block whose start has had nothing but padding since.
    let mut entered = None;
    for (position, Draft { line, purpose, control, .. }) in drafts.iter().enumerate() {
        let before =
            position.checked_sub(1).map(|it| (&drafts[it].line.block, &drafts[it].purpose));
        let is_new = before != Some((&line.block, purpose));
        if is_new {
            entered = line.block.as_deref().filter(|&block| seen.insert(block));
        }
        let name = match entered {
            Some(block) => block.to_owned(),
            None if wanted.contains(&position) => {
                others += 1;
                format!("L{others}")
            }
            None => String::new(),
        };
        let remark = match line.block.as_deref().filter(|_| entered.is_none()) {
            _ if !is_new => String::new(),
            Some(block) => format!("more of {block}"),
            None => (*purpose).to_owned(),
        };
        let is_labelled = is_new || entered.is_none();
        if is_labelled && !(name.is_empty() && remark.is_empty()) {
            labels.insert(position, Line::label(&name, &remark, line.block.clone()));
        }
        if wanted.contains(&position) {
            names.insert(position, name);
        }
        entered = entered.filter(|_| *control == Some(Control::Nop));
    }
    (names, labels)
}
