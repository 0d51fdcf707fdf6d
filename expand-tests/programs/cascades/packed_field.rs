use unsugar::unsugar;

#[repr(C, packed)]
pub struct Packed {
    pub tag: u8,
    pub text: String,
}

#[unsugar]
pub async fn misaligned(packed: Packed) -> usize {
    std::future::ready(()).await;
    packed.text.len() //~ error: E0793
}
