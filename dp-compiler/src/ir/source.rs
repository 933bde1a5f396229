//! A rule's parts as a person would write them, for traces and messages.
//!
//! A macro sees no white space, so it is put back by rule of thumb.

use super::*;
use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// Words that an operand follows.
const KEYWORDS: [&str; 9] = ["if", "else", "in", "for", "match", "let", "mut", "while", "move"];

pub fn of_clause(table: &Table, clause: &Clause) -> String {
    let mut text = format!("{}{}", if clause.kind == ClauseKind::Base { "base " } else { "" }, table.name);
    for (index, head) in table.written_dimensions().iter().zip(&clause.head) {
        text += &format!("[{}]", head.as_ref().map_or_else(|| index.name.to_string(), of));
    }
    let guard = clause.guard.iter().map(|guard| format!(" if {}", of(guard)));
    format!("{text} = {}{}", of(&clause.value), guard.collect::<String>())
}

/// The node, with only the parentheses that it was written with.
pub fn of(node: &Node) -> String {
    let mut node = node.clone();
    node.rewrite(&mut |part| {
        let [first, second] = [0, 1].map(|number| Host::hole(number, Span::call_site()));
        let template = match &part.kind {
            Kind::Negate { .. } => quote!(-#first),
            Kind::Binary { token, .. } | Kind::Compare { token, .. } | Kind::Shift { operator: token, .. } => {
                quote!(#first #token #second)
            }
            _ => return,
        };
        let holes = part.children().into_iter().cloned().collect();
        part.kind = Kind::Host(Host { form: Form::Other, template, holes });
    });
    spaced(node.to_token_stream())
}

fn spaced(tokens: TokenStream) -> String {
    let (mut text, mut tokens) = (String::new(), tokens.into_iter());
    // What the latest token allows: a call or a binary operator after it, and a space.
    let (mut after_operand, mut is_loose) = (false, false);
    let mut closers = Vec::new();
    while let Some(token) = tokens.next() {
        let (word, space_before, space_after, is_operand) = match token {
            TokenTree::Group(group) => match (group.delimiter(), spaced(group.stream())) {
                (Delimiter::Parenthesis, inside) => (format!("({inside})"), !after_operand, true, true),
                (Delimiter::Bracket, inside) => (format!("[{inside}]"), !after_operand, true, true),
                (Delimiter::Brace, inside) => (format!("{{ {inside} }}"), true, true, true),
                (Delimiter::None, inside) => (inside, true, true, true),
            },
            TokenTree::Punct(mut punct) => {
                let mut symbol = punct.to_string();
                while punct.spacing() == Spacing::Joint && symbol != "'" {
                    let Some(TokenTree::Punct(next)) = tokens.next() else { break };
                    symbol.push(next.as_char());
                    punct = next;
                }
                let (before, after, is_operand) = match symbol.as_str() {
                    _ if closers.pop_if(|closer| *closer == symbol).is_some() => (false, true, symbol == ">"),
                    "<" | "|" if !after_operand => {
                        closers.push(if symbol == "<" { ">" } else { "|" });
                        (true, false, false)
                    }
                    "." | "::" | ".." | "..=" | "!" | "'" => (!after_operand || symbol == "'", false, false),
                    "," | ";" | ":" => (false, true, false),
                    "-" | "*" | "&" | "&&" => (true, after_operand, false),
                    _ => (true, true, false),
                };
                (symbol, before, after, is_operand)
            }
            word => (word.to_string(), true, true, !KEYWORDS.contains(&word.to_string().as_str())),
        };
        text.extend([if is_loose && space_before { " " } else { "" }, &word]);
        (after_operand, is_loose) = (is_operand, space_after);
    }
    text
}
