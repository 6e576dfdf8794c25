from concurrent.futures import ThreadPoolExecutor

from matplotlib.textpath import text_to_path

from kernelstudio.gui.panels.formula_label import formula_outline

TEX = r"\varphi(x) = (x_1,\ x_2,\ (x_1 - x_2)^2)"


def test_a_parsed_formula_never_hands_its_fonts_to_another_thread():
    """Two threads that load glyphs from one font get wrong outlines, or an error."""

    def fonts():
        glyphs = text_to_path.mathtext_parser.parse(f"${TEX}$").glyphs
        return {glyph[0] for glyph in glyphs}

    ours = fonts()
    with ThreadPoolExecutor(1) as pool:
        assert ours and not ours & pool.submit(fonts).result()
        assert pool.submit(formula_outline.__wrapped__, TEX).result() == formula_outline(TEX)
