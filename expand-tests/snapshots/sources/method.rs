#[unsugar]
impl Connection {
    /// Reads until the buffer holds a frame.
    pub async fn read_frame(&mut self) -> io::Result<Frame> {
        loop {
            if let Some(frame) = self.parse()? {
                return Ok(frame);
            }
            self.stream.read_into(&mut self.buffer).await?;
        }
    }
}
