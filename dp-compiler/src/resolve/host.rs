//! Plain Rust: keeps its tokens, and resolves the expressions directly inside it.

use super::table_use::tidy;
use super::{Resolver, Site};
use crate::diagnostics::Location;
use crate::ir::{Form, Host, Kind, Node};
use crate::parse::is_compound;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Macro, Pat, RangeLimits, Stmt, Token, UnOp};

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

impl Resolver<'_> {
    pub(super) fn host(&mut self, syntax: &Expr) -> Node {
        let mut expression = syntax.clone();
        let mut holes = Holes { resolver: self, nodes: Vec::new() };
        let form = holes.punch(&mut expression);
        let (holes, template) = (holes.nodes, expression.into_token_stream());
        let location = Location::of_stream(template.clone());
        let changes_place = form == Form::Assign || matches!(syntax, Expr::Reference(r) if r.mutability.is_some());
        if let Some(place) =
            holes.first().filter(|place| changes_place && (form == Form::Assign || place.origin.is_none()))
        {
            self.check_assignable(place);
        }
        if self.site != Site::Answer && !self.in_closure {
            self.check_stays_in_rule(syntax);
        }
        // A guard may hold a struct literal, and the `if` that it becomes may not.
        let grouped = self.site != Site::Answer && matches!(syntax, Expr::Struct(_));
        Node { grouped, ..Node::new(Kind::Host(Host { form, template, holes }), location) }
    }

    fn check_stays_in_rule(&mut self, syntax: &Expr) {
        let (span, word) = match syntax {
            Expr::Return(exit) => (exit.return_token.span, "return"),
            Expr::Try(exit) => (exit.question_token.span, "?"),
            _ => return,
        };
        let fix = "give the case a value with a `base` or a guard, or check it before the `state`";
        self.diagnostics.report(span, format!("`{word}` cannot leave a declaration, which may run at any time"), fix);
    }
}

/// Replaces each expression directly inside another with a numbered hole.
struct Holes<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    nodes: Vec<Node>,
}

impl Holes<'_, '_> {
    fn hole(&mut self, node: Node) -> Expr {
        let name = Host::hole(self.nodes.len(), node.location.start);
        self.nodes.push(node);
        Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: name.into() })
    }

    fn punch(&mut self, expression: &mut Expr) -> Form {
        match expression {
            Expr::Macro(call) => return self.punch_macro(&mut call.mac),
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                return Form::Let(self.resolver.pattern(&test.pat, self.nodes.last()).bindings);
            }
            Expr::Const(_) | Expr::Lit(_) | Expr::Path(_) => {}
            Expr::Repeat(array) => self.visit_expr_mut(&mut array.expr),
            Expr::Closure(_) | Expr::Async(_) => {
                let outer = std::mem::replace(&mut self.resolver.in_closure, true);
                self.punch_scoped(expression);
                self.resolver.in_closure = outer;
            }
            Expr::While(_) | Expr::If(_) | Expr::Match(_) | Expr::ForLoop(_) => self.punch_scoped(expression),
            _ => visit_mut::visit_expr_mut(self, expression),
        }
        form_of(expression)
    }

    fn punch_scoped(&mut self, expression: &mut Expr) {
        let outer = self.resolver.scope.len();
        if let Expr::ForLoop(repeat) = expression {
            self.visit_expr_mut(&mut repeat.expr);
            self.visit_pat_mut(&mut repeat.pat);
            self.visit_block_mut(&mut repeat.body);
        } else {
            visit_mut::visit_expr_mut(self, expression);
        }
        self.resolver.scope.truncate(outer);
    }

    fn punch_macro(&mut self, call: &mut Macro) -> Form {
        let name = call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        let known = KNOWN_MACROS.iter().find(|(known, _)| *known == name);
        let arguments = known
            .and_then(|_| (|input: ParseStream| arguments(input, name == "matches")).parse2(call.tokens.clone()).ok());
        let Some(arguments) = arguments else {
            if name != "dp" {
                self.note_mentions(call.tokens.clone(), Some(&name));
            }
            return Form::Macro;
        };
        let (outer, written) = (self.resolver.scope.len(), std::mem::take(&mut call.tokens));
        let mut literals = TokenStream::new();
        for argument in arguments {
            match argument {
                Argument::Tokens(tokens) => call.tokens.extend(tokens),
                Argument::Pattern(mut pattern) => {
                    self.visit_pat_mut(&mut pattern);
                    pattern.to_tokens(&mut call.tokens);
                }
                Argument::Expression(mut expression) => {
                    match crate::parse::ungrouped(&expression) {
                        Expr::Lit(literal) => literal.to_tokens(&mut literals),
                        _ => self.visit_expr_mut(&mut expression),
                    }
                    expression.to_tokens(&mut call.tokens);
                }
            }
        }
        // Without a message, `assert!` would quote the generated code.
        if name.ends_with("assert")
            && let Ok(condition) = syn::parse2::<Expr>(written)
        {
            let message = format!("assertion failed: {}", tidy(&condition));
            call.tokens.extend(quote!(, "{}", #message));
        }
        self.note_mentions(literals, None);
        self.resolver.scope.truncate(outer);
        if known.is_some_and(|&(_, diverges)| diverges) { Form::Diverges } else { Form::Macro }
    }

    /// Lists the variables that tokens may use, format strings included.
    fn note_mentions(&mut self, tokens: TokenStream, opaque_macro: Option<&str>) {
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Group(group) => self.note_mentions(group.stream(), opaque_macro),
                TokenTree::Ident(word) if self.resolver.table_named(&word).is_none() => {
                    self.note_mention(&word.to_string(), word.span())
                }
                TokenTree::Ident(table) => {
                    if matches!(tokens.peek(), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Bracket)
                    {
                        let problem = format!("`dp!` cannot see a read inside `{}!`", opaque_macro.unwrap_or_default());
                        self.resolver.diagnostics.report(table.span(), problem, "bind the cell with `let` first");
                    }
                }
                TokenTree::Literal(literal) => {
                    for word in literal.to_string().split(|c: char| !c.is_alphanumeric() && c != '_') {
                        self.note_mention(word, literal.span());
                    }
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn note_mention(&mut self, word: &str, span: Span) {
        if let Some(super::Meaning::Variable(binding)) = self.resolver.meaning(word) {
            let name: Ident = self.resolver.bindings[binding.0].name.clone();
            self.nodes.push(Node::new(Kind::Variable(binding, name), span.into()));
        }
    }
}

impl VisitMut for Holes<'_, '_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        let node = self.resolver.expression(expression);
        *expression = self.hole(node);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        let node = self.resolver.block(block, None);
        block.stmts = vec![Stmt::Expr(self.hole(node), None)];
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        self.resolver.pattern(pattern, None);
        if let Pat::Guard(guarded) = pattern {
            self.visit_expr_mut(&mut guarded.guard);
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        let node = self.resolver.expression(&field.expr);
        let hole = self.hole(node);
        if field.colon_token.is_some() {
            field.expr = hole;
        }
    }

    // Expressions in these are constants.
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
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

fn form_of(expression: &Expr) -> Form {
    match expression {
        Expr::Lit(_) => Form::Literal,
        Expr::Path(_) => Form::Path,
        Expr::Field(_) => Form::Field,
        Expr::Index(_) => Form::Index,
        Expr::Reference(_) => Form::Reference,
        Expr::Cast(_) => Form::Cast,
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => Form::Not,
        Expr::Unary(_) => Form::Dereference,
        Expr::Binary(binary) => match binary.op {
            BinOp::And(_) => Form::And,
            BinOp::Or(_) => Form::Or,
            BinOp::BitAnd(_) => Form::BitAnd,
            BinOp::BitOr(_) => Form::BitOr,
            BinOp::BitXor(_) => Form::BitXor,
            operator if is_compound(&operator) => Form::Assign,
            _ => Form::Other,
        },
        Expr::Range(range) if range.start.is_some() && range.end.is_some() => {
            Form::Range { inclusive: matches!(range.limits, RangeLimits::Closed(_)) }
        }
        Expr::Tuple(_) | Expr::Array(_) => Form::Aggregate,
        Expr::MethodCall(call) => Form::Method(call.method.to_string()),
        Expr::Call(_) => Form::Call,
        Expr::Assign(_) => Form::Assign,
        Expr::Closure(_) | Expr::Async(_) => Form::Closure,
        Expr::Block(_) | Expr::Loop(_) | Expr::While(_) | Expr::If(_) | Expr::Match(_) | Expr::ForLoop(_) => {
            Form::Control
        }
        Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => Form::Diverges,
        _ => Form::Other,
    }
}
