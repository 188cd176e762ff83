//! Links the C library into the program on Linux. Loading it as a shared library takes a fifth of a
//! small script's whole run.
//!
//! Rust's own switch for this, `crt-static`, would also apply to the procedural macros, which cannot
//! be built with it. So the shared libraries that Rust names are hidden behind empty ones instead.

use std::{env, error::Error, fs, path::Path, process::Command};

const SHARED: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET")?;
    let suits = cfg!(feature = "cli") && target.ends_with("-linux-gnu");
    if !suits || target != env::var("HOST")? || !has_static_c_library() {
        return Ok(());
    }
    let folder = env::var("OUT_DIR")?;
    for name in SHARED {
        let linker_script = Path::new(&folder).join(format!("lib{name}.so"));
        fs::write(linker_script, "/* Linked statically. */\n")?;
    }
    println!("cargo::rustc-link-arg-bins=-L{folder}");
    println!("cargo::rustc-link-arg-bins=-static-pie");
    println!(
        "cargo::rustc-link-arg-bins=-Wl,-Bstatic,--start-group,-lgcc_eh,-lgcc,-lc,-lm,-lpthread,-ldl,-lrt,--end-group"
    );
    Ok(())
}

/// Some distributions pack it apart from the compiler, which then prints the name with no folder.
fn has_static_c_library() -> bool {
    ["libc.a", "rcrt1.o"].iter().all(|file| {
        let found = Command::new("cc")
            .arg(format!("-print-file-name={file}"))
            .output();
        found.is_ok_and(|found| found.stdout.starts_with(b"/"))
    })
}
