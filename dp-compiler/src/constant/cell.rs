//! The value of a cell: from its clauses, from storage, or from a sentinel.

use super::*;
use crate::analyse::affine::Affine;
use crate::plan::OrderCheck;

impl Site<'_> {
    /// The value that its clauses give the cell at the cursor.
    pub fn cell(self, id: TableId) -> TokenStream {
        let (table, unmatched) =
            (&self.function[id], self.fail(&code!(__dp::Stop::NoRule), self.function[id].name.span()));
        let cell =
            self.first_match(id, &table.clauses, &|node| self.cell_value(id, node, table.bound.as_ref()), &unmatched);
        self.unless_dead(id, cell)
    }

    /// The value of a clause, held against any `bound`.
    fn cell_value(self, id: TableId, node: &Node, bound: Option<&Bound>) -> TokenStream {
        let (own, exact) = (Arithmetic::Table(id), Arithmetic::Table(self.twin(id)));
        let is_cell = |tail: &Node| matches!(tail.kind, Kind::Read(_) | Kind::Infinity { .. }) || tail.diverges();
        if node.diverges() || (bound.is_none() && node.tails().into_iter().all(is_cell)) {
            self.value(node)
        } else if bound.is_some() && self.function[id].may_overflow() && !self.is_first_attempt() {
            self.converted(own, &self.bounded(exact, self.value(node), bound), true, node.location.start)
        } else {
            self.flat(node, own, bound).unwrap_or_else(|| self.bounded(own, self.value(node), bound))
        }
    }

    fn sentinel(self, id: TableId, at: &[TokenStream]) -> TokenStream {
        let site = Site { cursor: Some(Cursor { table: id, at, is_outside: true }), row: None, away: Some(id), ..self };
        let (sentinels, name) = (&self.function[id].sentinels, cell_name(id, at));
        let unmatched =
            self.fail(&code!(__dp_call.stop_at(__dp::Stop::OutOfRange, #name)), self.function[id].name.span());
        site.first_match(id, sentinels, &|node| site.cell_value(id, node, None), &unmatched)
    }

    /// The `value` of the first of some clauses that the cell at the cursor matches.
    pub fn first_match(
        self,
        id: TableId,
        clauses: &[Clause],
        value: &dyn Fn(&Node) -> TokenStream,
        unmatched: &TokenStream,
    ) -> TokenStream {
        let (table, label, at) = (&self.function[id], self.label(), self.cursor.map_or(&[][..], |cursor| cursor.at));
        if let [only] = clauses
            && only.matches_all()
            && only.value.variables().next().is_none()
        {
            return value(&only.value);
        }
        let tried = clauses.iter().map(|clause| {
            let (span, result) = (clause.value.location.start, value(&clause.value));
            let mut code =
                if clause.value.diverges() { code!(span => #result;) } else { code!(span => break #label #result;) };
            if let Some(guard) = &clause.guard {
                let (span, guard) = (guard.location.start, self.value(guard));
                code = code!(span => if #guard { #code });
            }
            for ((wanted, dimension), actual) in clause.head.iter().zip(&table.dimensions).zip(at).rev() {
                let Some(wanted) = wanted.as_ref().map(|wanted| self.subscript(dimension, wanted)) else { continue };
                code = code!(if #actual == (#wanted) { #code });
            }
            // Only the indices that a sentinel uses must fit an `i64`.
            let used = table.dimensions.iter().zip(at).filter(|(dimension, _)| clause.mentions(dimension.binding));
            let fit = used.filter(|_| clause.kind == ClauseKind::Sentinel).map(|(dimension, at)| {
                let overflow = self.fail(&code!(__dp::Stop::IndexOverflow), dimension.name.span());
                code!(if #at as __dp::i64 as __dp::i128 != #at { #overflow })
            });
            let indices = self.indices(clause.nodes());
            code!({ #(#fit)* #indices #code })
        });
        let unmatched = (!clauses.iter().any(Clause::matches_all)).then_some(unmatched);
        if clauses.is_empty() { code!({ #unmatched }) } else { code!((#label: { #(#tried)* #unmatched })) }
    }

    fn subscript(self, dimension: &Dimension, node: &Node) -> TokenStream {
        let (span, value) = (node.location.start, self.value(node));
        match dimension.extent {
            Extent::Bool => code!(span => ({ let __dp_flag: __dp::bool = #value; __dp_flag as __dp::i128 })),
            _ => value,
        }
    }

    pub fn read(self, read: &Read, span: Span) -> TokenStream {
        let (id, mut bound, mut at) = (read.table, TokenStream::new(), Vec::new());
        let steady: Vec<_> =
            read.subscripts.iter().map(|node| self.row.filter(|row| self.is_steady(row, node))).collect();
        for ((dimension, node), steady) in self.function[id].dimensions.iter().zip(&read.subscripts).zip(&steady) {
            let own = self.coordinate(node.unconverted()).filter(|_| dimension.range().is_some());
            at.push(own.map(|(own, _)| own.clone()).unwrap_or_else(|| {
                let (name, value) = (self.variable("at"), self.subscript(dimension, node));
                let binding = code!(span => let #name: __dp::i128 = #value;);
                match steady {
                    Some(row) => row.hoisted.borrow_mut().extend(binding),
                    None => bound.extend(binding),
                }
                code!(#name)
            }));
        }
        let available = match self.filling.filter(|(group, _)| group.position(id).is_some()) {
            Some((_, tabulation)) => {
                tabulation.checks.get(&read.id).map(|check| self.check_order(id, &at, check, span))
            }
            None => self.window(id).map(|_| {
                let layout = local("layout", id);
                self.attempt(&code!(#layout.holds([#(#at),*])), span)
            }),
        };
        let (in_range, slot) =
            self.locate(id, &at, &|position| steady[position].is_some(), &|position| self.proved_ends(read, position));
        let stored = self.stored(id, &at, &slot, span);
        let Some(in_range) = in_range else { return code!(span => ({ #bound #available; #stored })) };
        let sentinel = self.sentinel(id, &at);
        code!(span => ({ #bound if #in_range { #available; #stored } else { #sentinel } }))
    }

    /// Whether a subscript is the same throughout a row, and cannot fail.
    fn is_steady(self, row: &Row, subscript: &Node) -> bool {
        let moves = |index: BindingId| matches!(self.function[index].role, Role::Index { dimension, .. } if dimension == row.along);
        let is_literal = matches!(subscript.kind, Kind::Bool(_));
        is_literal || (self.function.cannot_overflow(subscript) && !subscript.variables().any(moves))
    }

    /// Whether, in a first attempt, a subscript is sure not to pass the first index of its range, and the last.
    fn proved_ends(self, read: &Read, position: usize) -> [bool; 2] {
        let (function, target) = (self.function, &self.function[read.table]);
        let reader = self.row.and(self.cursor).map(|cursor| &function[cursor.table]);
        let Some(reader) = reader.filter(|reader| reader.system == target.system) else { return [false; 2] };
        let dimension = &target.dimensions[position];
        let margin = |is_last: bool| {
            let end =
                Affine::ends(function, dimension)[usize::from(is_last)].take().filter(|_| !dimension.is_jagged())?;
            let beyond = Affine::of(function, &[], &read.subscripts[position])?.plus(-1, &end)?;
            let farthest = |beyond: Affine, index: &Dimension| {
                beyond.eliminate(index.binding, &Affine::ends(function, index), is_last)
            };
            reader.dimensions.iter().rev().try_fold(beyond, farthest)?.as_constant()
        };
        [margin(false).is_some_and(|by| by >= 0), margin(true).is_some_and(|by| by <= 0)]
    }

    /// The cell at some coordinates in range.
    pub fn stored(self, id: TableId, at: &[TokenStream], slot: &TokenStream, span: Span) -> TokenStream {
        let ([cells, marks], name) =
            (["cells", "marks"].map(|role| shared(self.function, role, id)), cell_name(id, at));
        let failure = self.fail(&code!(__dp_call.spread(#name, #marks[#slot])), span);
        code!(if __dp_has_marks && #marks[#slot] != __dp_const::SOUND { #failure } else { #cells[#slot] })
    }

    /// Stops unless the cell that is read has had its turn before that which is being filled.
    fn check_order(self, id: TableId, at: &[TokenStream], check: &OrderCheck, span: Span) -> TokenStream {
        let here = self.cursor.map_or(&[][..], |cursor| cursor.at);
        let places = check.loops.iter().map(|&(reader, target, direction)| match direction {
            Direction::Up => (&at[target], &here[reader]),
            Direction::Down => (&here[reader], &at[target]),
        });
        let tie = check.tie.is_lt();
        let differing = places.clone().filter(|(first, second)| first.to_string() != second.to_string());
        let is_earlier = differing.rfold(None, |later, (first, second)| {
            Some(match later {
                Some(later) => code!((#first < #second || #first == #second && #later)),
                None if tie => code!((#first <= #second)),
                None => code!((#first < #second)),
            })
        });
        let is_earlier = is_earlier.unwrap_or(code!(#tie));
        if let Exit::Decline(label) = self.exit {
            return code!(if !#is_earlier { break #label });
        }
        let name = cell_name(id, at);
        let stop = |stop: TokenStream| self.fail(&code!(__dp_call.stop_at(__dp::Stop::#stop, #name)), span);
        let (cycle, wrong_order, pending) = (stop(code!(Cycle)), stop(code!(WrongOrder)), stop(code!(Pending)));
        let waits = code!(if __dp_call.is_first_pass() { #pending });
        let late = match (self.repeats_passes(), places.clone().next()) {
            (false, _) => wrong_order,
            (true, Some((first, second))) if self.rolls() => code!(if #first > #second { #wrong_order } else #waits),
            (true, _) => waits,
        };
        let (firsts, seconds): (Vec<_>, Vec<_>) = places.unzip();
        let is_itself = check.tie.is_eq().then(|| code!(if #(#firsts == #seconds)&&* { #cycle }));
        code!(if !#is_earlier { #is_itself #late })
    }
}

/// A cell, for a message.
pub fn cell_name(table: TableId, at: &[TokenStream]) -> TokenStream {
    let layout = local("layout", table);
    code!(#layout.cell([#(#at),*]))
}
