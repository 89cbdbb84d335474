//! `#[kernel]`.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, FnArg, Ident, Item, ItemFn, Result, ReturnType, Stmt, Type};

pub fn expand(kernel: ItemFn) -> Result<TokenStream> {
    let ItemFn { attrs, vis, sig, block } = kernel;
    let returns = !matches!(sig.output, ReturnType::Default);
    if sig.unsafety.is_none() || returns || !sig.generics.params.is_empty() {
        return Err(Error::new(
            sig.span(),
            "a kernel is an `unsafe fn` with no result and no generics",
        ));
    }
    let mut parameters = Vec::new();
    let mut arguments = Vec::new();
    let mut checks = Vec::new();
    for (number, input) in sig.inputs.iter().enumerate() {
        let FnArg::Typed(input) = input else {
            return Err(Error::new(input.span(), "a kernel cannot be a method"));
        };
        let of = &input.ty;
        let [name, len] = ["value", "len"].map(|it| format_ident!("{it}_{number}"));
        checks.push(quote_spanned!(of.span()=> every_thread_gets_a_copy::<#of>();));
        if let Some(element) = slice_element(of) {
            parameters.push(quote!(#name: *const #element, #len: usize));
            // An empty buffer has a null address, which a slice may not.
            arguments.push(
                quote!(if #len == 0 { &[] } else { ::core::slice::from_raw_parts(#name, #len) }),
            );
        } else {
            parameters.push(quote!(#name: #of));
            arguments.push(quote!(#name));
        }
    }
    let name = &sig.ident;
    let body = dereferenced(block.to_token_stream(), &shared_names(&block.stmts));
    Ok(quote! {
        #(#attrs)*
        #[cfg_attr(target_arch = "nvptx64", inline(always))]
        #vis #sig {
            const fn every_thread_gets_a_copy<T: ::core::marker::Copy>() {}
            #(#checks)*

            #[cfg(target_arch = "nvptx64")]
            #[allow(improper_ctypes_definitions)]
            #[unsafe(export_name = ::core::stringify!(#name))]
            unsafe extern "ptx-kernel" fn entry_point(#(#parameters),*) {
                unsafe { #name(#(#arguments),*) }
            }

            #[cfg(target_arch = "nvptx64")]
            #body
            #[cfg(not(target_arch = "nvptx64"))]
            #block
        }
    })
}

fn slice_element(of: &Type) -> Option<&Type> {
    match of {
        Type::Group(group) => slice_element(&group.elem),
        Type::Reference(reference) => match &*reference.elem {
            Type::Slice(slice) => Some(&slice.elem),
            _ => None,
        },
        _ => None,
    }
}

fn shared_names(statements: &[Stmt]) -> Vec<&Ident> {
    let is_space = |attribute: &syn::Attribute| {
        attribute.path().segments.last().is_some_and(|it| it.ident == "address_space")
    };
    let statics = statements.iter().filter_map(|statement| match statement {
        Stmt::Item(Item::Static(item)) => Some(item),
        _ => None,
    });
    statics.filter(|it| it.attrs.iter().any(is_space)).map(|it| &it.ident).collect()
}

/// On a GPU each of these names is a pointer to its array, so its uses become the array itself.
fn dereferenced(tokens: TokenStream, names: &[&Ident]) -> TokenStream {
    let mut before = [String::new(), String::new()];
    let rewrite = |token: TokenTree| {
        // A declaration, a field or the end of a path is no use of it.
        let is_use = before != ["static", "mut"] && before != [":", ":"] && before[1] != ".";
        let text =
            if matches!(token, TokenTree::Group(_)) { String::new() } else { token.to_string() };
        before = [std::mem::take(&mut before[1]), text];
        match token {
            TokenTree::Group(group) => {
                let mut new = Group::new(group.delimiter(), dereferenced(group.stream(), names));
                new.set_span(group.span());
                new.into_token_stream()
            }
            TokenTree::Ident(name) if is_use && names.contains(&&name) => {
                quote!((*#name.address()))
            }
            other => other.into(),
        }
    };
    tokens.into_iter().map(rewrite).collect()
}
