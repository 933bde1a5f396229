//! Tells declarations from Rust statements, and recovers from a mistake at the next `;`.

use super::ast::{ClauseKind, Declaration, Header, Statement};
use super::declaration;
use crate::diagnostics::{Diagnostics, Location, error};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Block, Expr, Stmt, Token};

struct Body {
    /// The name after every `state`, also further down.
    tables: BTreeSet<String>,
    declared: BTreeSet<String>,
    /// Every word in the signature and in the Rust so far. Any other name cannot be a variable.
    words: BTreeSet<String>,
    attributes: Vec<Attribute>,
    statements: Vec<Statement>,
}

pub fn parse(header: &Header, tokens: TokenStream, diagnostics: &mut Diagnostics) -> (Vec<Attribute>, Vec<Statement>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let tables = (tokens.windows(2))
        .filter_map(|pair| match pair {
            [TokenTree::Ident(keyword), TokenTree::Ident(name)] if keyword == "state" => Some(name.to_string()),
            _ => None,
        })
        .collect();
    let mut body = Body {
        tables,
        declared: BTreeSet::new(),
        words: BTreeSet::new(),
        attributes: Vec::new(),
        statements: Vec::new(),
    };
    body.note_words(header.signature.inputs.to_token_stream());
    for chunk in tokens.split_inclusive(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ';')) {
        let chunk: TokenStream = chunk.iter().cloned().collect();
        if let Err(error) = (|input: ParseStream| body.chunk(input)).parse2(chunk.clone()) {
            diagnostics.push(body.comma_subscript(chunk).unwrap_or(error));
        }
    }
    (body.attributes, body.statements)
}

impl Body {
    /// Reads up to one `;`. Statements that end in a block may come first.
    fn chunk(&mut self, input: ParseStream) -> syn::Result<()> {
        if self.statements.is_empty() {
            self.attributes.extend(input.call(Attribute::parse_inner)?);
        }
        while !input.is_empty() {
            let ahead = input.fork();
            let attributes = ahead.call(Attribute::parse_outer)?;
            if let Some(declaration) = self.declaration(&ahead)? {
                input.advance_to(&ahead);
                if let Some(attribute) = attributes.iter().find(|attribute| !attribute.path().is_ident("doc")) {
                    let fix = "put it on the function";
                    return Err(error(Location::of(attribute), "a declaration takes no attribute", fix));
                }
                self.statements.push(Statement::Declaration(Box::new(declaration)));
                continue;
            }
            let ahead = input.fork();
            let statements = match ahead.parse::<Stmt>() {
                Ok(statement) => {
                    input.advance_to(&ahead);
                    vec![statement]
                }
                Err(_) => Block::parse_within(input)?,
            };
            for statement in statements {
                if !matches!(&statement, Stmt::Expr(Expr::Verbatim(nothing), _) if nothing.is_empty()) {
                    self.note_words(statement.to_token_stream());
                    self.statements.push(Statement::Rust(Box::new(statement)));
                }
            }
        }
        Ok(())
    }

    fn declaration(&mut self, input: ParseStream) -> syn::Result<Option<Declaration>> {
        let Some((word, _)) = input.cursor().ident() else { return Ok(None) };
        if !input.peek2(syn::Ident) {
            let rule = self.starts_rule(input, &word).then(|| declaration::clause(input, ClauseKind::Rule));
            return Ok(rule.transpose()?.map(Declaration::Clause));
        }
        Ok(Some(match word.to_string().as_str() {
            "state" => {
                let state = declaration::state(input)?;
                self.declared.insert(state.name.to_string());
                Declaration::State(state)
            }
            "base" => Declaration::Clause(declaration::clause(input, ClauseKind::Base)?),
            "sentinel" => Declaration::Clause(declaration::clause(input, ClauseKind::Sentinel)?),
            "fill" => Declaration::Fill(declaration::fill(input)?),
            _ => return Ok(None),
        }))
    }

    /// Whether this assigns to a table, or to an unknown name that can only be a misspelt one.
    fn starts_rule(&self, input: ParseStream, name: &Ident) -> bool {
        let name = name.to_string();
        let unknown =
            !self.words.contains(&name) && (self.tables.contains(&name) || !name.starts_with(char::is_uppercase));
        if !(self.declared.contains(&name) || (unknown && !self.tables.is_empty())) || !input.peek2(syn::token::Bracket)
        {
            return false;
        }
        let ahead = input.fork();
        while ahead.parse::<TokenTree>().is_ok() && ahead.peek(syn::token::Bracket) {}
        (ahead.peek(Token![=]) && !ahead.peek(Token![==])) || declaration::peek_compound(&ahead).is_some()
    }

    fn note_words(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Ident(word) => drop(self.words.insert(word.to_string())),
                TokenTree::Group(group) => self.note_words(group.stream()),
                _ => {}
            }
        }
    }

    /// Explains a statement that failed to parse because of `t[i, j]`.
    fn comma_subscript(&self, tokens: TokenStream) -> Option<syn::Error> {
        let mut table: Option<String> = None;
        for token in tokens {
            match token {
                TokenTree::Ident(word) => table = Some(word.to_string()).filter(|word| self.tables.contains(word)),
                TokenTree::Group(group) => {
                    if let (Some(table), Delimiter::Bracket) = (&table, group.delimiter())
                        && let Ok(list) = Punctuated::<Expr, Token![,]>::parse_separated_nonempty.parse2(group.stream())
                        && list.len() > 1
                    {
                        let each: String = list.iter().map(|index| format!("[{}]", index.to_token_stream())).collect();
                        let problem = "each subscript needs its own brackets";
                        return Some(error(group.span(), problem, format!("write `{table}{each}`")));
                    }
                    if let Some(error) = self.comma_subscript(group.stream()) {
                        return Some(error);
                    }
                }
                _ => table = None,
            }
        }
        None
    }
}
