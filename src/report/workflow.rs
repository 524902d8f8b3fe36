//! The workflow that `init --ci` writes: install symgate, build, and check against the base.

use crate::text::shell_words;
use crate::yaml::scalar;

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Service {
    Github,
    Gitlab,
}

pub struct Steps {
    /// The Debian packages of the build system.
    pub packages: &'static [&'static str],
    pub needs_rust: bool,
    /// Commands, each as its words.
    pub build: Vec<Vec<String>>,
    /// The config's path.
    pub config: String,
}

/// No index has symgate, so the project has to say where its CI gets it.
const INSTALL: &str = "command -v symgate || pipx install \
    \"${SYMGATE_PACKAGE:?set it to the URL or path of a wheel of symgate}\"";

pub fn render(service: Service, steps: &Steps) -> String {
    match service {
        Service::Github => github(steps),
        Service::Gitlab => gitlab(steps),
    }
}

fn github(steps: &Steps) -> String {
    let mut build = String::new();
    if !steps.packages.is_empty() {
        let packages = steps.packages.join(" ");
        build += &format!(
            "      - name: Install the build's tools
        run: sudo apt-get update && sudo apt-get install -y {packages}\n"
        );
    }
    build += &build_steps(steps, "      ", "- run: ");
    let check = as_yaml(&check_command(
        steps,
        "--base \"$BASE\" --format github --dumps \"$RUNNER_TEMP/dumps\"",
    ));
    format!(
        "# Checks each pull request against the ABI baselines of its base.
name: abi
on: pull_request
permissions:
  contents: read
jobs:
  abi:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # The base and the tags show what has shipped.
      - name: Install symgate
        env:
          # The URL or path of symgate's wheel. Set this variable, or write the value here.
          SYMGATE_PACKAGE: ${{{{ vars.SYMGATE_PACKAGE }}}}
        run: {INSTALL}
{build}      - name: Check the ABI
        env:
          BASE: ${{{{ github.event.pull_request.base.sha }}}}
        run: {check}
      - name: Keep the dumps, for `symgate accept --from`
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: symgate-dumps
          path: ${{{{ runner.temp }}}}/dumps
          if-no-files-found: ignore
"
    )
}

fn gitlab(steps: &Steps) -> String {
    let image = if steps.needs_rust { "rust:bookworm" } else { "debian:bookworm" };
    let packages =
        [&["build-essential", "git", "pipx", "pkgconf"], steps.packages].concat().join(" ");
    let build = build_steps(steps, "    ", "- ");
    let check = as_yaml(&check_command(
        steps,
        "--base \"$CI_MERGE_REQUEST_DIFF_BASE_SHA\" --report junit=abi.xml --dumps abi-dumps",
    ));
    format!(
        "# Checks each merge request against the ABI baselines of its base.
# Set the variable SYMGATE_PACKAGE to the URL or path of symgate's wheel.
abi:
  image: {image}
  rules:
    - if: $CI_MERGE_REQUEST_ID
  variables:
    GIT_DEPTH: 0  # The base and the tags show what has shipped.
    PIPX_BIN_DIR: /usr/local/bin
  before_script:
    - apt-get update && apt-get install -y {packages}
  script:
    - {INSTALL}
{build}    - {check}
  artifacts:
    when: always
    paths: [abi-dumps]  # For `symgate accept --from`.
    reports:
      junit: abi.xml
"
    )
}

/// A line for each command of the build, which starts with `item` after the indent.
fn build_steps(steps: &Steps, indent: &str, item: &str) -> String {
    let mut lines = String::new();
    if !steps.build.is_empty() {
        lines += indent;
        lines += "# Add the dependencies, compiler and options of the baselines' build.\n";
    }
    for command in &steps.build {
        lines += &format!("{indent}{item}{}\n", as_yaml(&shell_words(command)));
    }
    lines
}

fn check_command(steps: &Steps, options: &str) -> String {
    let mut words = vec!["symgate".to_owned(), "check".to_owned(), "--locked".to_owned()];
    if steps.config != "symgate.yaml" {
        words.push(format!("--config={}", steps.config));
    }
    format!("{} {options}", shell_words(&words))
}

/// A command as a scalar. What a user's path adds to it is in single quotes, and stays text.
fn as_yaml(command: &str) -> String {
    if command.contains('\'') || command.contains([':', '#']) {
        // GitHub evaluates `${{` before any shell sees it.
        return scalar(&command.replace("${{", "$''{{")).into_owned();
    }
    command.to_owned()
}
