//! Has Cargo build `unsugar`, so that programs can go to rustc directly, which is much quicker.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

/// The arguments with which rustc finds the crate and its dependencies.
pub static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let output = Command::new(env!("CARGO"))
        .args([
            "build",
            "--package=unsugar",
            "--features=__validate",
            "--message-format=json-render-diagnostics",
        ])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .expect("cannot run cargo");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let mut arguments = BTreeSet::new();
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let event: Value = serde_json::from_str(line).expect("cargo prints JSON");
        for file in event["filenames"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            let directory = Path::new(file).parent().expect("a file is in a directory");
            arguments.insert(format!("-Ldependency={}", directory.display()));
            if event["target"]["name"] == "unsugar" && file.ends_with(".rlib") {
                arguments.insert(format!("--extern=unsugar={file}"));
            }
        }
    }
    arguments.into_iter().collect()
});
