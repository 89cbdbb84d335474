//! The `warpblas` command.

fn main() {
    warpblas_cli::main(std::env::current_exe().unwrap_or_default(), std::env::args_os());
}
