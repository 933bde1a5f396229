//! Errors and notices on standard error, drawn as rustc draws them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use dp_compiler::study::Message;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

/// Draws the messages about one file.
pub struct Reporter<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Reporter<'_> {
    pub fn errors(&self, errors: &[Message]) -> ExitCode {
        errors.iter().for_each(|error| self.show(Level::ERROR, error));
        ExitCode::FAILURE
    }

    pub fn notices(&self, notices: &[Message]) {
        notices.iter().for_each(|notice| self.show(Level::NOTE, notice));
    }

    fn show(&self, level: Level, message: &Message) {
        let title = level.primary_title(&message.text);
        let group = match message.range.clone() {
            Some(range) => title
                .element(Snippet::source(self.text).path(self.name).annotation(AnnotationKind::Primary.span(range))),
            None => title.element(Origin::path(self.name)),
        };
        draw(group.elements(message.help.as_deref().map(|help| Level::HELP.message(help))), "\n\n");
    }
}

/// Reports an error that has no place in a file.
pub fn failure(problem: &str, help: Option<&str>) -> ExitCode {
    draw(Level::ERROR.primary_title(problem).elements(help.map(|help| Level::HELP.message(help))), "\n");
    ExitCode::FAILURE
}

fn draw(group: Group, ending: &str) {
    let renderer = if wants_colour() { Renderer::styled() } else { Renderer::plain() };
    // If standard error is closed, there is nobody left to tell.
    let _ = write!(io::stderr(), "{}{ending}", renderer.render(&[group]));
}

fn wants_colour() -> bool {
    let set = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty());
    let is_capable = io::stderr().is_terminal() && set("TERM").is_none_or(|terminal| terminal != "dumb");
    set("NO_COLOR").is_none() && (is_capable || set("CLICOLOR_FORCE").is_some_and(|value| value != "0"))
}
