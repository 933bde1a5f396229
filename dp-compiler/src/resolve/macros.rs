//! Macro calls. The arguments of std's macros are resolved, and those of any other only searched for variables.

use super::host::Holes;
use crate::diagnostics::tidy;
use crate::ir::{Form, Kind, Node};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Macro, Pat, Token};

/// Macros from std whose arguments are expressions, and whether each never returns.
const KNOWN_MACROS: [(&str, bool); 21] = [
    ("vec", false),
    ("matches", false),
    ("assert", false),
    ("assert_eq", false),
    ("assert_ne", false),
    ("debug_assert", false),
    ("debug_assert_eq", false),
    ("debug_assert_ne", false),
    ("dbg", false),
    ("format", false),
    ("format_args", false),
    ("print", false),
    ("println", false),
    ("eprint", false),
    ("eprintln", false),
    ("write", false),
    ("writeln", false),
    ("panic", true),
    ("todo", true),
    ("unimplemented", true),
    ("unreachable", true),
];

pub fn is_known_macro(call: &Macro) -> bool {
    call.path.segments.last().is_some_and(|name| KNOWN_MACROS.iter().any(|(known, _)| name.ident == known))
}

impl Holes<'_, '_> {
    pub fn punch_macro(&mut self, call: &mut Macro) -> Form {
        let name = call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        let known = KNOWN_MACROS.iter().find(|(known, _)| *known == name);
        let arguments = known
            .and_then(|_| (|input: ParseStream| arguments(input, name == "matches")).parse2(call.tokens.clone()).ok());
        let Some(arguments) = arguments else {
            if name != "dp" {
                self.note_mentions(call.tokens.clone(), &format!("`{name}!`"));
            }
            return Form::Macro;
        };
        let (outer, written) = (self.resolver.scope.len(), std::mem::take(&mut call.tokens));
        let (mut literals, captured) = (TokenStream::new(), self.captured_cells(&name, &arguments));
        for argument in arguments {
            match argument {
                Argument::Tokens(tokens) => call.tokens.extend(tokens),
                Argument::Pattern(mut pattern) => {
                    self.pattern(&mut pattern);
                    pattern.to_tokens(&mut call.tokens);
                }
                Argument::Expression(mut expression) => {
                    match crate::parse::ungrouped(&expression) {
                        Expr::Lit(literal) => literal.to_tokens(&mut literals),
                        _ => self.expression(&mut expression),
                    }
                    expression.to_tokens(&mut call.tokens);
                }
            }
        }
        for table in captured {
            let mut read = syn::parse_quote!(#table);
            self.expression(&mut read);
            let ends_in_comma = call.tokens.clone().into_iter().last().is_some_and(|last| last.to_string() == ",");
            let comma = (!ends_in_comma).then(|| quote!(,));
            call.tokens.extend(quote!(#comma #table = #read));
        }
        // Without a message, `assert!` would quote the generated code.
        if name.ends_with("assert")
            && let Ok(condition) = syn::parse2::<Expr>(written)
        {
            let message = format!("assertion failed: {}", tidy(&condition));
            call.tokens.extend(quote!(, "{}", #message));
        }
        literals.into_iter().for_each(|literal| self.note_words(&literal));
        self.resolver.scope.truncate(outer);
        if known.is_some_and(|&(_, diverges)| diverges) { Form::Diverges } else { Form::Macro }
    }

    /// The tables of one cell that a macro's format string names, and that it is not given by name.
    fn captured_cells(&self, name: &str, arguments: &[Argument]) -> Vec<Ident> {
        let position = match name.trim_start_matches("debug_") {
            "vec" | "matches" | "dbg" => return Vec::new(),
            "assert_eq" | "assert_ne" => 2,
            "assert" | "write" | "writeln" => 1,
            _ => 0,
        };
        let is_given = |name: &Ident| {
            let named = quote!(#name =).to_string();
            arguments.iter().any(|argument| matches!(argument, Argument::Tokens(given) if given.to_string() == named))
        };
        // A comma stands after each argument.
        let Some(Argument::Expression(format)) = arguments.get(2 * position) else { return Vec::new() };
        self.cells_in_format(format.to_token_stream()).into_iter().filter(|name| !is_given(name)).collect()
    }

    /// The tables of one cell that stand between braces, if the tokens are a string.
    fn cells_in_format(&self, format: TokenStream) -> Vec<Ident> {
        let Ok(format) = syn::parse2::<syn::LitStr>(format) else { return Vec::new() };
        let text = format.value().replace("{{", "");
        let fields = text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
        let words = fields.flat_map(|field| {
            let (value, style) = field.split_once(':').unwrap_or((field, ""));
            let counts = style.split_inclusive('$').filter_map(|part| part.strip_suffix('$'));
            let last_words = counts.filter_map(|part| part.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
            last_words.map(|word| word.trim_start_matches('0')).chain([value.trim()])
        });
        let names: BTreeSet<&str> = words.filter(|word| self.resolver.single_named(word).is_some()).collect();
        names.into_iter().map(|name| Ident::new(name, format.span())).collect()
    }

    fn report_hidden_read(&mut self, table: &Ident, inside: &str) {
        let problem = format!("`dp!` cannot see a read inside {inside}");
        self.resolver.diagnostics.report(table.span(), problem, "bind the cell with `let` first");
    }

    /// Lists the variables that tokens may use, format strings included. `inside` names them for a message.
    pub fn note_mentions(&mut self, tokens: TokenStream, inside: &str) {
        let (mut tokens, mut is_dot) = (tokens.into_iter().peekable(), false);
        while let Some(token) = tokens.next() {
            let is_after_dot =
                std::mem::replace(&mut is_dot, matches!(&token, TokenTree::Punct(it) if it.as_char() == '.'));
            match token {
                TokenTree::Group(group) => self.note_mentions(group.stream(), inside),
                TokenTree::Ident(word) if self.resolver.table_named(&word).is_none() => {
                    self.note_mention(&word.to_string(), word.span())
                }
                TokenTree::Ident(table) => {
                    let is_indexed = matches!(tokens.peek(), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Bracket);
                    let is_field = is_after_dot || tokens.peek().is_some_and(|next| next.to_string() == ":");
                    if is_indexed || (!is_field && self.resolver.single_named(&table.to_string()).is_some()) {
                        self.report_hidden_read(&table, inside);
                    }
                }
                literal @ TokenTree::Literal(_) => {
                    self.cells_in_format(literal.to_token_stream())
                        .iter()
                        .for_each(|it| self.report_hidden_read(it, inside));
                    self.note_words(&literal);
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn note_words(&mut self, literal: &TokenTree) {
        for word in literal.to_string().split(|c: char| !c.is_alphanumeric() && c != '_') {
            self.note_mention(word, literal.span());
        }
    }

    fn note_mention(&mut self, word: &str, span: Span) {
        if let Some(super::Meaning::Variable(binding)) = self.resolver.meaning(word) {
            let name: Ident = self.resolver.bindings[binding.0].name.clone();
            self.nodes.push(Node::new(Kind::Variable(binding, name), span.into()));
        }
    }
}

enum Argument {
    Expression(Expr),
    Pattern(Pat),
    Tokens(TokenStream),
}

/// The arguments of a known macro. That of `matches!` has a pattern second.
fn arguments(input: ParseStream, has_pattern: bool) -> syn::Result<Vec<Argument>> {
    let mut arguments = Vec::new();
    while !input.is_empty() {
        let named = input.peek(syn::Ident) && input.peek2(Token![=]) && !input.peek2(Token![==]);
        if has_pattern && arguments.len() == 2 {
            arguments.push(Argument::Pattern(Pat::parse_multi_with_leading_vert(input)?));
        } else if named {
            let (name, equals): (Ident, Token![=]) = (input.parse()?, input.parse()?);
            arguments.push(Argument::Tokens(quote!(#name #equals)));
        } else if input.peek(Token![,]) || input.peek(Token![;]) || (has_pattern && arguments.len() == 3) {
            arguments.push(Argument::Tokens(input.parse::<TokenTree>()?.into()));
        } else {
            arguments.push(Argument::Expression(input.parse()?));
        }
    }
    Ok(arguments)
}
