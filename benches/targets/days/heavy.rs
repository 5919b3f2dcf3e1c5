//! A day that takes about as long to compile as a real one. The benchmark makes copies of it.

use std::cmp::Reverse;

use tinsel::kit::*;

pub struct Heavy(Vec<Step>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Step(u32);

impl Day for Heavy {
    const TITLE: &str = "Heavy";

    fn parse(input: Input) -> Result<Self> {
        Ok(Self(input.text().numbers::<Vec<u32>>()?.into_iter().map(Step).collect()))
    }

    fn part1(&self) -> Result<Answer> {
        let mut steps = self.0.clone();
        steps.sort_unstable();
        Ok(steps.iter().map(|step| step.0).sum::<u32>().into())
    }

    fn part2(&self) -> Result<Answer> {
        const EDIT: u32 = 0;
        let mut costs = HashMap::new();
        let mut queue = BinaryHeap::from([Reverse((EDIT, Step(0)))]);
        while let Some(Reverse((cost, at))) = queue.pop() {
            if costs.contains_key(&at) {
                continue;
            }
            costs.insert(at, cost);
            for step in self.0.iter().take(3) {
                queue.push(Reverse((cost + step.0, Step((at.0 * 3 + step.0) % 101))));
            }
        }
        Ok(costs.values().max().into())
    }
}
