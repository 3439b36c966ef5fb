fn main() -> std::process::ExitCode {
    guesswork::main()
}
