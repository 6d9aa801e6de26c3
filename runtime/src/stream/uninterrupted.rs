//! Retries interrupted async I/O. A codec cannot: tokio-util does the reading, and treats every error as final.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// Wraps an async reader or writer, and repeats any call that fails with [`Interrupted`](io::ErrorKind::Interrupted).
///
/// Put it between such a source and tokio-util's `Framed`, which would report the error and end the stream.
#[derive(Debug)]
pub struct Uninterrupted<T>(pub T);

impl<T: Unpin> Uninterrupted<T> {
    fn retry<R>(&mut self, mut call: impl FnMut(Pin<&mut T>) -> Poll<io::Result<R>>) -> Poll<io::Result<R>> {
        loop {
            match call(Pin::new(&mut self.0)) {
                Poll::Ready(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
                other => return other,
            }
        }
    }
}

impl<T: AsyncRead + Unpin> AsyncRead for Uninterrupted<T> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        self.get_mut().retry(|io| io.poll_read(cx, buffer))
    }
}

impl<T: AsyncWrite + Unpin> AsyncWrite for Uninterrupted<T> {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.get_mut().retry(|io| io.poll_write(cx, bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.get_mut().retry(|io| io.poll_flush(cx))
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.get_mut().retry(|io| io.poll_shutdown(cx))
    }
}
