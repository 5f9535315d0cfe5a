//! The fast path: the edges of all the tokens in 64 bytes, as bit masks. It knows ASCII, and the
//! two-byte letters of Latin, Greek, Cyrillic, Hebrew and Arabic.

use wide::i8x16;

use super::characters::letter_or_gap;

const WIDTH: usize = 64;

/// The whole tokens at the start of some text. Bit `n` stands for byte `n`.
#[derive(Default)]
pub struct Window {
    /// The first byte of each token.
    pub firsts: u64,
    /// The last byte of each token.
    pub lasts: u64,
    /// How many bytes are dealt with; 0 where the first token needs the Unicode path.
    pub length: usize,
}

impl Window {
    /// Scans `bytes`, which must not start inside a token.
    #[inline(always)]
    pub fn scan(bytes: &[u8]) -> Window {
        // In other scripts, a glance saves computing masks that would cover next to nothing.
        if bytes.iter().take(2).any(|&byte| byte >= 0xe0) {
            return Window::default();
        }
        let mut padded;
        let block = match bytes.first_chunk::<WIDTH>() {
            Some(block) => block,
            None => {
                padded = [b' '; WIDTH];
                padded[..bytes.len()].copy_from_slice(bytes);
                &padded
            }
        };
        let Masks { letters, apostrophes, signs, foreign } = Masks::of(block).with_two_byte(block);

        // A word that touches the window's end, or a character that it does not know, may go on: stop before it.
        let before_foreign = foreign.wrapping_sub(1) & !foreign;
        let breaks = !(letters | apostrophes) & before_foreign;
        if breaks == 0 {
            return Window::default();
        }
        let whole = u64::MAX >> breaks.leading_zeros();
        let words = letters | (apostrophes & (letters << 1) & (letters >> 1));
        Window {
            firsts: ((words & !(words << 1)) | signs) & whole,
            lasts: ((words & !(words >> 1)) | signs) & whole,
            length: WIDTH - breaks.leading_zeros() as usize,
        }
    }
}

#[derive(Default)]
struct Masks {
    letters: u64,
    apostrophes: u64,
    signs: u64,
    foreign: u64,
}

impl Masks {
    #[inline(always)]
    fn of(block: &[u8; WIDTH]) -> Masks {
        let all = |byte: u8| i8x16::splat(byte as i8);
        // Moving a range to the bottom of the signed bytes lets one comparison test both its ends.
        let within = |lanes: i8x16, first: u8, count: u8| {
            (lanes + all(0x80 - first)).simd_lt(all(0x80 + count))
        };
        let mut masks = Masks::default();
        for (index, chunk) in block.as_chunks::<16>().0.iter().enumerate() {
            let bits = |lanes: i8x16| u64::from(lanes.to_bitmask()) << (16 * index);
            let lanes = i8x16::from_array(chunk.map(|byte| byte as i8));
            let is = |byte: u8| lanes.simd_eq(all(byte));
            masks.letters |= bits(within(lanes | all(0x20), b'a', 26) | within(lanes, b'0', 10));
            masks.apostrophes |= bits(is(b'\''));
            masks.signs |= bits(is(b'!') | is(b'?') | is(b'$') | is(b'%'));
            masks.foreign |= bits(lanes);
        }
        masks
    }

    /// Takes in two-byte letters and gaps, up to the first character that is neither.
    #[inline(always)]
    fn with_two_byte(mut self, block: &[u8; WIDTH]) -> Masks {
        while self.foreign != 0 {
            let at = self.foreign.trailing_zeros() as usize;
            let Some(&[high @ ..0xe0, low]) = block.get(at..at + 2) else { break };
            let code = usize::from(high & 0x1f) << 6 | usize::from(low & 0x3f);
            let Some(is_letter) = letter_or_gap(code) else { break };
            self.letters |= (0b11 * u64::from(is_letter)) << at;
            self.foreign &= self.foreign - 1;
            self.foreign &= self.foreign - 1;
        }
        self
    }
}
