#[global_allocator]
static ALLOCATOR: guesswork::CountingAllocator = guesswork::CountingAllocator;

fn main() -> std::process::ExitCode {
    guesswork::main()
}
