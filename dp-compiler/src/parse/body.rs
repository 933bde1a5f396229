//! Tells declarations from Rust statements, and recovers from a mistake at the next `;`.

use super::ast::{ClauseKind, Declaration, Header, Statement};
use super::{declaration, flattened, is_punct, mistakes, names_after};
use crate::diagnostics::{Diagnostics, Location, error};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Block, Expr, Stmt, Token};

#[derive(Default)]
struct Body {
    /// The name after every `state`, also further down.
    tables: Vec<String>,
    /// Those of them that have one cell.
    singles: Vec<String>,
    declared: Vec<String>,
    /// Every word in the signature and in the Rust so far. Any other name cannot be a variable.
    words: Vec<String>,
    attributes: Vec<Attribute>,
    statements: Vec<Statement>,
    /// Whether what is being read can be left out without making names unknown.
    dispensable: bool,
}

pub fn parse(header: &Header, tokens: TokenStream, diagnostics: &mut Diagnostics) -> (Vec<Attribute>, Vec<Statement>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut body =
        Body { tables: names_after("state", &tokens).collect(), singles: singles(&tokens), ..Body::default() };
    body.note_words(header.signature.inputs.to_token_stream());
    let (mut errors, mut resolvable) = (Vec::new(), !diagnostics.has_errors());
    for chunk in tokens.split_inclusive(|token| is_punct(token, ';')) {
        let (chunk, sound): (TokenStream, usize) = (chunk.iter().cloned().collect(), body.statements.len());
        if let Err(error) = (|input: ParseStream| body.chunk(input)).parse2(chunk.clone()) {
            let error = mistakes::explain(chunk, &body.tables).unwrap_or(error);
            resolvable &= body.dispensable;
            // `syn` reports tokens left over in brackets only at the end, after giving a tree without them.
            body.statements.truncate(sound);
            body.statements.push(Statement::Declaration(Declaration::Mistake(error.clone())));
            errors.push(error);
        }
    }
    if !resolvable {
        errors.into_iter().for_each(|error| diagnostics.push(error));
    }
    (body.attributes, body.statements)
}

/// The name in each `state name:`, if it comes again. Without even a rule, its dimensions were more likely forgotten.
fn singles(tokens: &[TokenTree]) -> Vec<String> {
    let is_defined = |name: &Ident| {
        let is_name = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == name);
        tokens.iter().filter(|token| is_name(token)).count() > 1
    };
    let single = |triple: &[TokenTree]| match triple {
        [TokenTree::Ident(keyword), TokenTree::Ident(name), TokenTree::Punct(colon)] => {
            (keyword == "state" && colon.as_char() == ':' && is_defined(name)).then(|| name.to_string())
        }
        _ => None,
    };
    tokens.windows(3).filter_map(single).collect()
}

impl Body {
    /// Reads up to one `;`. Statements that end in a block may come first.
    fn chunk(&mut self, input: ParseStream) -> syn::Result<()> {
        self.dispensable = false;
        if self.statements.is_empty() {
            self.attributes.extend(input.call(Attribute::parse_inner)?);
        }
        while !input.is_empty() {
            self.dispensable = false;
            let ahead = input.fork();
            let attributes = ahead.call(Attribute::parse_outer)?;
            if let Some(declaration) = self.declaration(&ahead)? {
                input.advance_to(&ahead);
                if let Some(attribute) = attributes.iter().find(|attribute| !attribute.path().is_ident("doc")) {
                    let fix = "put it on the function";
                    return Err(error(Location::of(attribute), "a declaration takes no attribute", fix));
                }
                self.statements.push(Statement::Declaration(declaration));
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
            self.dispensable = self.starts_rule(input, &word);
            let rule = self.dispensable.then(|| declaration::clause(input, ClauseKind::Rule));
            return Ok(rule.transpose()?.map(Box::new).map(Declaration::Clause));
        }
        self.dispensable = word == "base" || word == "sentinel" || word == "fill";
        Ok(Some(match word.to_string().as_str() {
            "state" => {
                let state = declaration::state(input)?;
                if state.dimensions.is_empty() && !self.singles.contains(&state.name.to_string()) {
                    let fix = format!("write `state {}[i in 0..n]: u64;`", state.name);
                    return Err(error(state.name.span(), format!("`{}` has no dimension", state.name), fix));
                }
                self.declared.push(state.name.to_string());
                Declaration::State(Box::new(state))
            }
            "base" => Declaration::Clause(Box::new(declaration::clause(input, ClauseKind::Base)?)),
            "sentinel" => Declaration::Clause(Box::new(declaration::clause(input, ClauseKind::Sentinel)?)),
            "fill" => Declaration::Fill(declaration::fill(input)?),
            _ => return Ok(None),
        }))
    }

    /// Whether this assigns to a table, or to an unknown name that can only be a misspelt one.
    fn starts_rule(&self, input: ParseStream, name: &Ident) -> bool {
        let name = name.to_string();
        let unknown =
            !self.words.contains(&name) && (self.tables.contains(&name) || !name.starts_with(char::is_uppercase));
        let is_head = input.peek2(syn::token::Bracket) || self.singles.contains(&name);
        if !is_head || !(self.declared.contains(&name) || (unknown && !self.tables.is_empty())) {
            return false;
        }
        let ahead = input.fork();
        while ahead.parse::<TokenTree>().is_ok() && ahead.peek(syn::token::Bracket) {}
        (ahead.peek(Token![=]) && !ahead.peek(Token![==])) || declaration::peek_compound(&ahead).is_some()
    }

    fn note_words(&mut self, tokens: TokenStream) {
        let words = flattened(tokens).into_iter().filter(|token| matches!(token, TokenTree::Ident(_)));
        self.words.extend(words.map(|word| word.to_string()));
    }
}
