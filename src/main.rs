fn main() -> std::process::ExitCode {
    droidagent::main()
}
