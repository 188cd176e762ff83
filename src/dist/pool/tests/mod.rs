//! Every method is held against plain enumeration of the rolls.

mod enumeration;
mod maker;

use std::collections::BTreeMap;

use itertools::Itertools;

use super::*;
use enumeration::{Distribution, Steps, fold_step, read, rolls};
use maker::Maker;

fn solved(
    faces: usize,
    groups: &[Group],
    readings: &[Reading],
    steps: &mut Steps,
) -> (Distribution, &'static str) {
    let mut step = |id, state, face, copies| {
        steps.insert((id, state, face, copies));
        Some(fold_step(id, state, face, copies))
    };
    let joint = joint(faces, groups, readings, &mut step, &Budget::unwatched()).unwrap();
    let outcomes = joint
        .outcomes
        .iter()
        .map(|(answers, weight)| (answers.to_vec(), weight.clone()));
    let distribution: Distribution = outcomes.collect();
    assert_eq!(
        distribution.len(),
        joint.outcomes.len(),
        "an outcome is repeated"
    );
    (distribution, joint.method)
}

/// Checks one question, and gives the method that answered it.
fn check(faces: usize, groups: &[Group], readings: &[Reading]) -> &'static str {
    let (mut expected, mut possible, mut taken) = (Distribution::new(), Steps::new(), Steps::new());
    let all: Vec<_> = groups.iter().map(rolls).collect();
    for combination in all.iter().map(BTreeMap::iter).multi_cartesian_product() {
        let (roll, weights): (Vec<_>, Vec<_>) = combination.into_iter().unzip();
        let answers = readings
            .iter()
            .flat_map(|reading| read(reading, faces, &roll, &mut possible));
        *expected.entry(answers.collect()).or_default() += weights.into_iter().product::<UBig>();
    }
    let (actual, method) = solved(faces, groups, readings, &mut taken);
    assert_eq!(actual, expected, "{method}: {groups:?} {readings:?}");
    assert!(
        taken.is_subset(&possible),
        "an impossible step: {groups:?} {readings:?}"
    );
    method
}

/// Checks seeded questions, and that the method they aim at answers a good share of them.
fn check_many(
    cases: u64,
    most_groups: usize,
    method: &str,
    make: impl Fn(&mut Maker) -> (Vec<Group>, Vec<Reading>),
) {
    let is_answered_so = |&seed: &u64| {
        let mut maker = Maker::new(seed, most_groups);
        let (groups, readings) = make(&mut maker);
        check(maker.faces, &groups, &readings).contains(method)
    };
    let answered = (0..cases).filter(is_answered_so).count() as u64;
    assert!(answered > cases / 10, "{answered} of {cases} by {method}");
}

fn fold(stream: Stream) -> Reading {
    Reading::Fold {
        streams: [stream.clone(), stream],
        id: 0,
        upward: false,
        gains: false,
    }
}

fn ranked(ranks: Ranks) -> Stream {
    Stream::Ranks(Box::new(Stream::Group(0)), ranks)
}

fn fair(count: u64, faces: usize) -> Group {
    Group::Dice {
        count,
        weights: vec![UBig::ONE; faces],
    }
}

#[test]
fn any_readings_of_any_streams() {
    check_many(4000, 3, "sweep", |maker| {
        let groups = (0..maker.groups).map(|_| maker.group()).collect();
        let depth = maker.random.u8(..4);
        (
            groups,
            (0..maker.random.u8(..4))
                .map(|_| maker.reading(depth))
                .collect(),
        )
    });
}

#[test]
fn totals_of_whole_groups() {
    check_many(600, 3, "convolution", |maker| {
        let groups = (0..maker.groups).map(|_| maker.group()).collect();
        let total = |maker: &mut Maker| {
            let (first, second) = (maker.stream(0), Box::new(maker.stream(0)));
            let kept = Stream::Keep(second, maker.each_face(|random, _| random.bool()));
            maker.total(Stream::Union(vec![first, kept]))
        };
        (
            groups,
            (0..maker.random.u8(1..4)).map(|_| total(maker)).collect(),
        )
    });
}

#[test]
fn totals_of_ranks() {
    check_many(800, 1, "last die kept", |maker| {
        let stream = ranked(maker.ranks());
        (vec![maker.dice(5)], vec![maker.total(stream)])
    });
}

#[test]
fn totals_of_mixed_ranks() {
    check_many(600, 3, "sweep", |maker| {
        let all = Stream::Union((0..maker.groups).map(Stream::Group).collect());
        let stream = Stream::Ranks(Box::new(all), maker.ranks());
        (
            (0..maker.groups).map(|_| maker.dice(3)).collect(),
            vec![maker.total(stream)],
        )
    });
}

#[test]
fn opposed_pools() {
    check_many(400, 1, "sweep", |maker| {
        (
            vec![maker.dice(4), maker.dice(4)],
            vec![maker.pairs(Stream::Group(0), Stream::Group(1))],
        )
    });
}

#[test]
fn sets_of_fair_dice() {
    for (dice, faces, wanted) in itertools::iproduct!(1..=6, 2..=4, [1, 2, 3, u64::MAX]) {
        let method = check(
            faces,
            &[fair(dice, faces)],
            &[Reading::Sets(Stream::Group(0), wanted)],
        );
        assert!(method.contains("into sets"));
    }
}

#[test]
fn straights_of_fair_dice() {
    for (dice, faces) in itertools::iproduct!(1..=5, 2..=7) {
        let straight = Reading::Straight(Stream::Group(0), vec![true; faces]);
        assert!(check(faces, &[fair(dice, faces)], &[straight]).contains("gaps"));
    }
}

#[test]
fn pools_that_cancel() {
    check_many(400, 1, "sweep", |maker| {
        let [first, second] = [0, 1].map(|group| Box::new(Stream::Group(group)));
        let left = Box::new(Stream::Without(first, second));
        let stream = Stream::Ranks(left, maker.ranks());
        (
            vec![maker.dice(4), maker.dice(4)],
            vec![maker.total(stream)],
        )
    });
}

#[test]
fn ranks_from_both_ends_of_an_unknown_size() {
    let unique = Stream::Unique(Box::new(Stream::Group(0)));
    let middle = Stream::Ranks(Box::new(unique), Ranks::Middle(1));
    assert!(check(5, &[fair(4, 5)], &[Reading::Members(middle.clone())]).contains("sweep"));
    assert!(check(5, &[fair(4, 5)], &[fold(middle)]).contains("lists the rolls"));
}

/// Too many rolls to enumerate, so a second, constant reading sends the question to the sweep.
#[test]
fn the_closed_forms_agree_with_the_sweep_on_large_pools() {
    let (groups, values) = ([fair(45, 7)], (1..=7).collect_vec());
    let nothing = fold(Stream::Union(Vec::new()));
    for reading in [
        Reading::Total(ranked(Ranks::Highest(20)), values.clone()),
        Reading::CappedTotal(ranked(Ranks::DropHighest(2)), values.clone(), 120),
        Reading::Total(ranked(Ranks::Middle(1)), values.clone()),
        Reading::Sets(Stream::Group(0), 2),
        Reading::Straight(Stream::Group(0), vec![true; 7]),
        Reading::CappedTotal(Stream::Group(0), vec![0, 0, 1, 2, 5, 9, 30], 25),
    ] {
        let (direct, method) = solved(
            7,
            &groups,
            std::slice::from_ref(&reading),
            &mut Steps::new(),
        );
        let (swept, other) = solved(7, &groups, &[reading, nothing.clone()], &mut Steps::new());
        assert_ne!(method, other);
        assert_eq!(direct.values().sum::<UBig>(), UBig::from(7_u8).pow(45));
        assert!(
            direct
                .into_iter()
                .map(|(answers, weight)| ([answers, vec![0, 0]].concat(), weight))
                .eq(swept)
        );
    }
}

/// With three faces, all the rolls can be listed by how many dice show each.
#[test]
fn a_few_dice_dropped_from_many() {
    let weights = [1_u8, 2, 2].map(UBig::from).to_vec();
    let (groups, scores) = ([Group::Dice { count: 70, weights }], [-1, 3, 2]);
    let factorial = |number: usize| (1..=number).map(UBig::from).product::<UBig>();
    let factorials = (0..=70).map(factorial).collect_vec();
    for (ranks, kept) in [
        (Ranks::DropLowest(2), 2..70),
        (Ranks::DropHighest(1), 0..69),
    ] {
        let mut expected = Distribution::new();
        for (low, middle) in
            (0..=70).flat_map(|low| (0..=70 - low).map(move |middle| (low, middle)))
        {
            let copies = [low, middle, 70 - low - middle];
            let rising = (0..3).flat_map(|face| std::iter::repeat_n(scores[face], copies[face]));
            let total = rising.take(kept.end).skip(kept.start).sum();
            let orders = copies
                .iter()
                .fold(factorials[70].clone(), |orders, &copies| {
                    orders / &factorials[copies]
                });
            *expected.entry(vec![total]).or_default() += orders << (70 - low);
        }
        let reading = Reading::Total(ranked(ranks), scores.to_vec());
        let (actual, method) = solved(3, &groups, &[reading], &mut Steps::new());
        assert!(method.contains("last die kept"));
        assert_eq!(actual, expected);
    }
}

#[test]
fn poker_hands_have_their_known_counts() {
    let deck = Group::Cards {
        count: 5,
        copies: vec![4; 13],
    };
    let (hands, _) = solved(
        13,
        &[deck],
        &[Reading::Sets(Stream::Group(0), 2)],
        &mut Steps::new(),
    );
    assert_eq!(hands[&vec![2, 4, 1]], UBig::from(624_u32));
    assert_eq!(hands[&vec![2, 3, 2]], UBig::from(3744_u32));
    assert_eq!(hands[&vec![2, 2, 2]], UBig::from(123_552_u32));
    assert_eq!(
        crate::dist::integers::choose(&52_u8.into(), 5, &Budget::unwatched()),
        Ok(UBig::from(2_598_960_u32))
    );
}

#[test]
fn a_step_can_abandon_the_work() {
    let result = joint(
        6,
        &[fair(3, 6)],
        &[fold(Stream::Group(0))],
        &mut |_, _, _, _| None,
        &Budget::unwatched(),
    );
    assert_eq!(result, Err(Failure::Abandoned));
}

#[test]
fn the_plainly_too_large_is_refused() {
    let values = (1..=200).collect_vec();
    for (dice, reading) in [
        (200, Reading::Members(Stream::Group(0))),
        (200, Reading::Members(ranked(Ranks::Highest(100)))),
        (
            1_000_000_000,
            Reading::Total(Stream::Group(0), values.clone()),
        ),
        (
            1_000_000_000,
            Reading::Total(ranked(Ranks::Highest(3)), values.clone()),
        ),
        (
            100_000,
            Reading::Total(ranked(Ranks::Highest(50_000)), values.clone()),
        ),
        (1_000_000, Reading::Sets(Stream::Group(0), 1)),
    ] {
        let result = joint(
            200,
            &[fair(dice, 200)],
            &[reading],
            &mut |_, _, _, _| None,
            &Budget::unwatched(),
        );
        assert!(matches!(result, Err(Failure::Exhausted(_))));
    }
}
