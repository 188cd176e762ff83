//! Links the program on Linux so that it starts quickly, which is most of a small script's run.

use std::{env, error::Error, fs, path::Path, process::Command};

type Result = std::result::Result<(), Box<dyn Error>>;

/// The shared libraries that Rust names to the linker.
const SHARED: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];

/// Code that most runs never enter, by any part of its path. An entry that matches nothing is harmless.
const RARE: &str = "
    oddly::cli::repl oddly::cli::watch oddly::cli::links oddly::cli::export oddly::share
    oddly::report::svg oddly::report::html oddly::report::json oddly::report::csv
    oddly::report::markdown oddly::report::error oddly::report::layout::chart
    oddly::syntax::mistakes oddly::compile::resolve::unknown oddly::compile::suggest
    oddly::plan::explain oddly::session::help
    rustyline notify inotify mio walkdir ctrlc tempfile miette icu_segmenter unicode_segmentation
    clap_complete clap_builder::output clap_builder::error strsim
    serde_core serde_json csv miniz_oxide
    gimli addr2line rustc_demangle backtrace_rs sync::mpmc sys::process
    core::fmt::Debug flt2dec dec2flt
    heapsort stable::quicksort stable::merge stable::drift unstable::quicksort
    ntt toom_3 karatsuba
    oddly::dist::chain oddly::dist::pool dashu_int
";

fn main() -> Result {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET")?;
    // Another machine's libraries, or a linker of someone's own choice, may not take these options.
    let is_usual = target == env::var("HOST")?
        && env::var_os("RUSTC_LINKER").is_none()
        && !env::var("CARGO_ENCODED_RUSTFLAGS")?.contains("link");
    if cfg!(feature = "cli") && target.ends_with("-linux-gnu") && is_usual {
        let folder = env::var("OUT_DIR")?;
        set_rare_code_aside(Path::new(&folder))?;
        if has_static_c_library() {
            link_statically(Path::new(&folder))?;
        }
    }
    Ok(())
}

fn link_with(option: &str) {
    println!("cargo::rustc-link-arg-bins={option}");
}

/// The system maps code 64 KiB at a time, so a run pays for all that lies near what it uses.
fn set_rare_code_aside(folder: &Path) -> Result {
    let sections = RARE.split_whitespace().map(|path| {
        // A path is spelt one way in a function's own name, and another way in the name of a type.
        let counted = path.split("::").map(|name| format!("{}{name}", name.len()));
        let (own, in_type) = (counted.collect::<String>(), path.replace("::", ".."));
        format!("*(.text.*{own}* .text.*${in_type}*)\n")
    });
    let (script, sections) = (folder.join("rare.ld"), sections.collect::<String>());
    let text = format!("SECTIONS {{ .text.rare : {{\n{sections}}} }} INSERT AFTER .text;\n");
    fs::write(&script, text)?;
    link_with(&format!("-T{}", script.display()));
    Ok(())
}

/// Loading the C library takes a fifth of a small run. Rust's own switch, `crt-static`, would also
/// apply to the procedural macros, which cannot be built with it. So empty libraries hide the shared ones.
fn link_statically(folder: &Path) -> Result {
    for name in SHARED {
        fs::write(folder.join(format!("lib{name}.so")), "/* Nothing. */\n")?;
    }
    link_with(&format!("-L{}", folder.display()));
    link_with("-static-pie");
    link_with("-Wl,-Bstatic,--start-group,-lgcc_eh,-lgcc,-lc,-lm,-lpthread,-ldl,-lrt,--end-group");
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
