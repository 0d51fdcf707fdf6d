//! Sizes under attributes that change the function, against those that the program prints.

use crate::fixture::{Fixture, Outcome, assert_contains, named};

#[test]
fn a_size_is_the_real_one_or_is_explained() {
    let fixture = Fixture::copy_of("stacked").with_unsugar();
    let printed = Outcome::of(&mut fixture.cargo("run")).output();

    let all = fixture.sizes("");
    assert_eq!(all.len(), printed.lines().count());
    for line in printed.lines() {
        let name = line.split(' ').next().unwrap();
        let shown = named(&all, name);
        assert_eq!(format!("{name} {} {}", shown["size"], shown["native_size"]), line);
        assert_eq!(shown["min_size"], shown["size"], "{name}");
        assert_eq!(shown["unknown_because"].is_string(), line.contains("null"), "{name}");
    }
    assert!(named(&all, "traced")["largest_state"].is_null());
    assert_eq!(named(&all, "ours_first")["largest_state"], "State1");
    assert_contains(
        &fixture.output("sizes --unannotated"),
        &[
            "`traced` has a `?` because #[instrument] changes the body.",
            "`index` has a `?` because #[wraps::route] leaves no future that can be measured.",
            "`padded::inside` has a `?` because a macro around it changes the body.",
        ],
    );
}
