//! Blocks that stay native, though the attribute asks for them.

use std::future::ready;

use unsugar::unsugar;

#[unsugar]
pub fn in_either_order(list: Vec<usize>, text: String) -> impl Future<Output = usize> {
    async move { ready(list[text.len()]).await } //~ error: cannot tell how the block captures `text`
}

#[unsugar]
pub fn takes_an_unnamed_type_apart((value, _): (impl Send, u8)) -> impl Future<Output = ()> { //~ error: cannot make a machine of a block in this function
    async move { drop(ready(value).await) }
}

#[unsugar]
pub fn opens_an_array(array: [String; 2]) -> impl Future<Output = Option<String>> {
    async move { //~ error: cannot tell what this block may return
        let array = ready(Some(array)).await?;
        let [first, _] = array;
        Some(first)
    }
}
