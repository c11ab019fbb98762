fn main() -> std::process::ExitCode {
    heirloom_cli::run()
}
