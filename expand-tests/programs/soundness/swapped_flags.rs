use std::future::ready;
use std::mem::swap;

use unsugar::unsugar;

#[unsugar]
pub async fn maybe_moved(text: String, give: bool) {
    if give {
        drop(text);
    }
    ready(()).await;
}

#[unsugar]
pub async fn maybe_made(bits: [u8; 1]) {
    let _text;
    if bits[0] > 0 {
        _text = String::new();
    }
    ready(()).await;
}

pub fn user(a: &mut MaybeMovedFuture, b: &mut MaybeMadeFuture) {
    let MaybeMovedFuture::Start { flags: set, .. } = a else { return };
    let MaybeMadeFuture::Start { flags: clear, bits } = b else { return };
    swap(clear, set); //~ error: E0308
    swap(clear, bits); //~ error: E0308
}
