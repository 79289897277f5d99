//! The `testgame` executable. All of its code is in the library.

fn main() -> std::process::ExitCode {
    testgame::main()
}
