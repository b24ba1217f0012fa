//! The examples at the end of each `--help`.

pub const ALL: &str = "Examples:
  cerium demo
  cerium new my-game
  cerium lab start
  cerium view ship.glb
  cerium render ship.glb --output ship.png
  cerium bench ship.glb --scale both";

pub const DEMO: &str = "Examples:
  cerium demo --list
  cerium demo universe --size 1920x1080
  cerium demo universe --headless --frames 300 --output last.png";

pub const VIEW: &str = "Examples:
  cerium view ship.glb
  cerium view knight.glb --clip Walk --show wireframe";

pub const RENDER: &str = "Examples:
  cerium render ship.glb --output ship.png --eye=0,2,5 --target=0,0,0
  cerium render knight.glb --output walk.gif --clip Walk --size 480x480
  cerium render ship.obj --output tiles.png --show tiles";

pub const BENCH: &str = "Examples:
  cerium bench
  cerium bench ship.glb --scale both
  cerium bench ship.glb --workers 1 --trace frames.html";

pub const INFO: &str = "Examples:
  cerium info ship.glb
  cerium info ship.glb --json";

pub const CONVERT: &str = "Examples:
  cerium convert ship.glb ship.xml";

pub const NEW: &str = "Examples:
  cerium new my-game";

pub const LAB: &str = "Examples:
  cerium lab start
  cerium lab watch
  cerium lab check 3
  cerium lab hint double_buffering
  cerium lab grade submissions --labs 1,2 --output week-1.csv";

pub const COMPLETIONS: &str = "Examples, each for the file that the shell reads as it starts:
  ~/.bashrc                     eval \"$(cerium completions bash)\"
  ~/.zshrc, after compinit      eval \"$(cerium completions zsh)\"
  ~/.config/fish/config.fish    cerium completions fish | source
  PowerShell's $PROFILE         cerium completions powershell | Out-String | Invoke-Expression";

#[test]
fn every_example_is_accepted() {
    use clap::{CommandFactory, Parser};

    let command = crate::Arguments::command();
    for command in command.get_subcommands().chain([&command]) {
        let help = command.get_after_help().expect("each command has examples").to_string();
        for line in help.lines().filter(|line| line.starts_with("  cerium ")) {
            let parsed = crate::Arguments::try_parse_from(line.split_whitespace());
            assert!(parsed.is_ok_and(|arguments| arguments.command.conflict().is_none()), "{line}");
        }
    }
}
