//! Upper bounds in O notation, as sums of products without constants.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// Each factor with its exponent.
type Product = BTreeMap<String, u32>;

/// A sum in which no product divides another. The empty product is 1.
#[derive(Clone, PartialEq)]
pub struct Growth(Vec<Product>);

fn divides(small: &Product, large: &Product) -> bool {
    small.iter().all(|(factor, exponent)| large.get(factor).is_some_and(|other| other >= exponent))
}

impl Growth {
    pub fn constant() -> Self {
        Self(vec![Product::new()])
    }

    pub fn factor(name: impl Into<String>) -> Self {
        Self(vec![Product::from([(name.into(), 1)])])
    }

    /// The name, if it is a single factor.
    pub fn as_factor(&self) -> Option<&str> {
        let [only] = &self.0[..] else { return None };
        only.iter().next().filter(|(_, exponent)| only.len() == 1 && **exponent == 1).map(|(name, _)| name.as_str())
    }

    pub fn logarithm(&self) -> Self {
        self.0.iter().flat_map(Product::keys).map(|factor| Self::factor(format!("log({factor})"))).sum()
    }

    pub fn plus(mut self, other: Self) -> Self {
        for product in other.0 {
            if !self.0.iter().any(|kept| divides(&product, kept)) {
                self.0.retain(|kept| !divides(kept, &product));
                self.0.push(product);
            }
        }
        self
    }

    pub fn times(&self, other: &Self) -> Self {
        let multiplied = |left: &Product, right: &Product| {
            let mut product = left.clone();
            right.iter().for_each(|(factor, exponent)| *product.entry(factor.clone()).or_default() += exponent);
            Self(vec![product])
        };
        self.0.iter().flat_map(|left| other.0.iter().map(move |right| multiplied(left, right))).sum()
    }

    /// The bound with `2^n * 1.5^n`, which is what the submasks of every mask come to, as `3^n`.
    pub fn simplified(mut self) -> Self {
        for product in &mut self.0 {
            let powers: Vec<String> =
                product.keys().filter_map(|factor| factor.strip_prefix("1.5^")).map(String::from).collect();
            for power in powers {
                let parts = [format!("1.5^{power}"), format!("2^{power}")];
                if parts.iter().all(|part| product.get(part) == Some(&1)) {
                    product.retain(|factor, _| !parts.contains(factor));
                    product.insert(format!("3^{power}"), 1);
                }
            }
        }
        self
    }
}

impl std::iter::Sum for Growth {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::constant(), Self::plus)
    }
}

impl std::iter::Product for Growth {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self::constant(), |product, factor| product.times(&factor))
    }
}

impl Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = |(factor, &exponent): (&String, &u32)| match exponent {
            1 => factor.clone(),
            _ if factor.contains('^') => format!("({factor})^{exponent}"),
            _ => format!("{factor}^{exponent}"),
        };
        let product = |product: &Product| {
            product.iter().map(power).reduce(|all, power| all + " * " + &power).unwrap_or("1".into())
        };
        write!(f, "O({})", self.0.iter().map(product).collect::<Vec<_>>().join(" + "))
    }
}
