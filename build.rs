//! Links the program on Linux so that it starts quickly, which is most of a small script's run.

use std::{env, error::Error, fs, path::Path, process::Command};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// The shared libraries that Rust names to the linker.
const SHARED: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];

/// The functions that most scripts call. `benches/list-functions` writes it.
const FUNCTIONS: &str = "benches/functions.txt";

fn main() -> Result {
    println!("cargo::rerun-if-changed={FUNCTIONS}");
    let target = env::var("TARGET")?;
    // Another machine's libraries, or a linker of someone's own choice, may not take these options.
    let is_usual = target == env::var("HOST")?
        && env::var_os("RUSTC_LINKER").is_none()
        && !env::var("CARGO_ENCODED_RUSTFLAGS")?.contains("link");
    if cfg!(feature = "cli") && target.ends_with("-linux-gnu") && is_usual {
        let folder = env::var("OUT_DIR")?;
        order_functions(Path::new(&folder))?;
        link_statically(Path::new(&folder))?;
    }
    Ok(())
}

/// The system maps code 64 KiB at a time, so a run pays for all that lies near what it uses.
/// A name in the list that the program lacks is harmless.
fn order_functions(folder: &Path) -> Result {
    let list = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(FUNCTIONS);
    let order = format!("--symbol-ordering-file={}", list.display());
    link_with(
        &["-Xlinker", &order, "-Wl,--no-warn-symbol-ordering"],
        folder,
    )
}

/// Loading the C library takes a fifth of a small run. Rust's own switch, `crt-static`, would also
/// apply to the procedural macros, which cannot be built with it. So empty libraries hide the shared ones.
fn link_statically(folder: &Path) -> Result {
    for name in SHARED {
        fs::write(folder.join(format!("lib{name}.so")), "/* Nothing. */\n")?;
    }
    let empty_libraries = format!("-L{}", folder.display());
    let libraries =
        "-Wl,-Bstatic,--start-group,-lgcc_eh,-lgcc,-lc,-lm,-lpthread,-ldl,-lrt,--end-group";
    link_with(&[&empty_libraries, "-static-pie", libraries], folder)
}

/// Uses the options if an empty program links with them. Only LLVM's linker orders functions, and
/// some systems have no static C library.
fn link_with(options: &[&str], folder: &Path) -> Result {
    let source = folder.join("empty.rs");
    fs::write(&source, "fn main() {}\n")?;
    let trial = Command::new(env::var("RUSTC")?)
        .args(options.iter().map(|option| format!("-Clink-arg={option}")))
        .arg("--out-dir")
        .args([folder, &source])
        .output()?;
    for option in options.iter().filter(|_| trial.status.success()) {
        println!("cargo::rustc-link-arg-bins={option}");
    }
    Ok(())
}
