//! The attributes of `warpblas-simt`, which re-exports them.
//!
//! What they generate names no crate but `core`, since a dependency may have any name.
#![cfg_attr(for_ptx, allow(internal_features), feature(allow_internal_unstable))]

mod kernel;
mod shared;

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro::{Span, TokenStream};
use quote::quote;
use syn::{Error, Ident, parse_macro_input};

/// Makes an `unsafe fn` a PTX entry point of the same name, with rust-cuda's calling convention.
///
/// A parameter that is written `&[T]` is passed as a pointer and a length. Every other is passed by value,
/// and must be `Copy`. On the host it stays an ordinary function, for `emulator::run`.
#[proc_macro_attribute]
#[cfg_attr(for_ptx, allow_internal_unstable(abi_ptx))]
pub fn kernel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as syn::parse::Nothing);
    kernel::expand(parse_macro_input!(item)).unwrap_or_else(Error::into_compile_error).into()
}

/// `#[address_space(shared)]` gives each block its own copy of a `static mut`, which starts unwritten.
///
/// Only the `#[kernel]` that declares it can take its raw address. Elsewhere, use `as_mut_ptr`.
#[proc_macro_attribute]
#[cfg_attr(for_ptx, allow_internal_unstable(asm_experimental_arch))]
pub fn address_space(space: TokenStream, item: TokenStream) -> TokenStream {
    let symbol = format!("shared_{}", fingerprint(&item));
    shared::expand(&parse_macro_input!(space as Ident), &parse_macro_input!(item), &symbol)
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

/// A string that differs for each text and place of call, and may end a name in PTX.
#[doc(hidden)]
#[proc_macro]
pub fn unique(text: TokenStream) -> TokenStream {
    let name = fingerprint(&text);
    quote!(#name).into()
}

fn fingerprint(text: &TokenStream) -> String {
    // The tokens may come from a user's call, while the call of this macro lies in another macro.
    fn hash(tokens: TokenStream, hasher: &mut DefaultHasher) {
        for token in tokens {
            (token.span().file(), token.span().line(), token.span().column()).hash(hasher);
            match token {
                proc_macro::TokenTree::Group(group) => hash(group.stream(), hasher),
                leaf => leaf.to_string().hash(hasher),
            }
        }
    }
    let mut hasher = DefaultHasher::new();
    (Span::call_site().line(), std::env::var_os("CARGO_PKG_NAME")).hash(&mut hasher);
    hash(text.clone(), &mut hasher);
    format!("{:016x}", hasher.finish())
}
