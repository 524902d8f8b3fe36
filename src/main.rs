//! The `symgate` command.

fn main() -> std::process::ExitCode {
    symgate::main()
}
