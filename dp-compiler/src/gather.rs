//! `collect` as a plain loop. The standard one brings a dozen functions for each type of iterator, and for a token
//! stream fifty, which every user would wait to have compiled.

use proc_macro2::TokenStream;
use quote::ToTokens;

pub trait Gather: Iterator + Sized {
    fn gather<C: Collection<Self::Item>>(self) -> C {
        let mut collection = C::default();
        for item in self {
            collection.add(item);
        }
        collection
    }
}

impl<I: Iterator> Gather for I {}

pub trait Collection<T>: Default {
    fn add(&mut self, item: T);
}

impl<T> Collection<T> for Vec<T> {
    fn add(&mut self, item: T) {
        self.push(item);
    }
}

impl<T: ToTokens> Collection<T> for TokenStream {
    fn add(&mut self, item: T) {
        item.to_tokens(self);
    }
}
