//! `#[address_space]`.
//!
//! rustc can put a static only in global memory. So the array is declared in assembly, and its name becomes
//! a constant that dereferences to it. A raw pointer to a constant does not compile, so none can be wrong.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, Ident, ItemStatic, Result, StaticMutability};

pub fn expand(space: &Ident, item: &ItemStatic, symbol: &str) -> Result<TokenStream> {
    if space == "global" || space == "constant" {
        return Ok(quote!(#item));
    }
    if space != "shared" || matches!(item.mutability, StaticMutability::None) {
        return Err(Error::new(
            space.span(),
            "write `global`, `constant`, or `shared` on a `static mut`",
        ));
    }
    let ItemStatic { attrs, vis, ident, ty, .. } = item;
    let module = format_ident!("{symbol}");
    let declaration = format!(".shared .align {{}} .b8 {symbol}[{{}}];");
    let conversion = format!("cvta.shared.u64 {{}}, {symbol};");
    Ok(quote! {
        #[cfg(not(target_arch = "nvptx64"))]
        #item

        #[cfg(target_arch = "nvptx64")]
        #(#attrs)*
        #vis const #ident: #module::Array = #module::Array;

        #[cfg(target_arch = "nvptx64")]
        mod #module {
            pub struct Array;
            ::core::arch::global_asm!(#declaration, const Array::ALIGN, const Array::BYTES);
        }

        #[cfg(target_arch = "nvptx64")]
        const _: () = {
            impl #module::Array {
                pub const ALIGN: usize = ::core::mem::align_of::<#ty>();
                pub const BYTES: usize = ::core::mem::size_of::<#ty>();

                #[inline(always)]
                pub fn address(&self) -> *mut #ty {
                    let address: u64;
                    unsafe { ::core::arch::asm!(#conversion, out(reg64) address, options(pure, nomem, nostack)) };
                    ::core::ptr::with_exposed_provenance_mut(address as usize)
                }
            }

            impl ::core::ops::Deref for #module::Array {
                type Target = #ty;

                #[inline(always)]
                fn deref(&self) -> &#ty {
                    unsafe { &*self.address() }
                }
            }

            impl ::core::ops::DerefMut for #module::Array {
                #[inline(always)]
                fn deref_mut(&mut self) -> &mut #ty {
                    unsafe { &mut *self.address() }
                }
            }
        };
    })
}
