//! Single stickers and pieces, for programs that read a cube or paint one.

use crate::cube::layout::{CORNER_STICKERS, EDGE_STICKERS};
use crate::{Cube, Face, Position, Result};

impl Cube {
    /// The cube with these stickers, listed as by [`stickers`](Self::stickers). The centres name
    /// the faces.
    ///
    /// # Errors
    ///
    /// If it cannot be solved, with the fault and its likeliest repairs.
    pub fn from_stickers(stickers: &[Face; 54]) -> Result<Self> {
        let position = super::from_faces(&stickers.map(Some))?;
        Ok(position.to_cube().expect("54 good stickers are a cube"))
    }
}

impl Position {
    /// The colour of a 3x3x3's sticker, as the face that has that colour when the cube is solved.
    /// `index` runs from 0 to 8 in reading order. `None` if there is no such sticker, or it does
    /// not matter.
    pub fn sticker(&self, face: Face, index: usize) -> Option<Face> {
        let stickers = (self.puzzle.is_cube() && index < 9).then(|| self.cube_stickers())?;
        stickers[face as usize * 9 + index]
    }

    /// Finds a 3x3x3's centre, edge or corner by its colours, and gives the face on which each of
    /// them now lies. `None` if no piece shows just these colours.
    ///
    /// ```
    /// use turnwise::{Face, Puzzle};
    ///
    /// let position = Puzzle::cube().parse_position("R")?;
    /// assert_eq!(position.find_piece([Face::U, Face::R]), Some([Face::B, Face::R]));
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn find_piece<const N: usize>(&self, colours: [Face; N]) -> Option<[Face; N]> {
        const CENTRES: [[usize; 1]; 6] = [[4], [13], [22], [31], [40], [49]];
        let stickers = self.puzzle.is_cube().then(|| self.cube_stickers())?;
        let all = match N {
            1 => CENTRES.as_flattened(),
            2 => EDGE_STICKERS.as_flattened(),
            3 => CORNER_STICKERS.as_flattened(),
            _ => return None,
        };
        all.chunks(N).find_map(|slot| {
            let mut faces = colours;
            for &sticker in slot {
                let place = colours.iter().position(|&c| Some(c) == stickers[sticker])?;
                faces[place] = Face::ALL[sticker / 9];
            }
            Some(faces)
        })
    }
}
