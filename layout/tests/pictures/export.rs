//! The files that a picture is written to.

use seaglass_analysis::flow::Flow;
use seaglass_analysis::simplify::View;
use seaglass_formats::{Graph, Node, NodeClass};
use seaglass_layout::SystemFont;
use seaglass_layout::export::{Format, shortcoming, to_bytes};
use seaglass_layout::paint::{Colouring, Fills, Theme};
use serde_json::Value;

use crate::graphs::{LOOP_NEST, graph, graph_in, picture};
use crate::layout::long_function;

fn bytes(graph: &Graph, format: Format) -> Vec<u8> {
    let fills = Fills::new(graph, &Flow::new(graph), Colouring::Auto, Theme::Dark);
    to_bytes(&picture(graph, &View::default()), &fills, format).unwrap()
}

fn text(graph: &Graph, format: Format) -> String {
    String::from_utf8_lossy(&bytes(graph, format)).into_owned()
}

fn named(name: &str) -> Graph {
    let class = NodeClass::new("x.Named", "{p#label}").shared();
    Graph::new("", vec![Node::new(0, &class).with_property("label", name)])
}

#[test]
fn markup_quotes_and_escapes_in_a_name_stay_text() {
    let graph = named("<b>&\"]\\\n\u{1b}`");
    assert!(text(&graph, Format::Svg).contains(r#">&lt;b&gt;&amp;"]\\n\u{1b}`</text>"#));
    assert!(text(&graph, Format::Dot).contains(r#"label="0 <b>&amp;\"]\\\\n\\u{1b}`""#));
    let mermaid = "n0[\"0 #60;b#62;#38;#34;#93;#92;#92;n#92;u#123;1b#125;#96;\"]";
    assert!(text(&graph, Format::Mermaid).contains(mermaid));
}

#[test]
fn a_long_name_wraps_and_loses_nothing() {
    let name = "Invoke#".to_owned() + &"VeryLongClassName$".repeat(6) + "execute";
    let svg = text(&named(&name), Format::Svg);
    let titles = svg.lines().filter(|line| line.contains("font-size=\"12\""));
    let lines: Vec<&str> = titles.filter_map(|line| line.split(['>', '<']).nth(2)).collect();
    assert_eq!(text(&named(&name), Format::Dot).matches("\\l").count(), 3);
    assert_eq!((lines.len(), lines.concat()), (3, name));
}

#[test]
fn a_png_has_the_themes_background_and_a_bounded_size() {
    let small = tiny_skia::Pixmap::decode_png(&bytes(&named("small"), Format::Png)).unwrap();
    assert_eq!(small.pixel(0, 0).unwrap().red(), Theme::Dark.palette().background.r);
    assert!(small.pixels().iter().any(|pixel| pixel.red() > 200), "there is light text");
    let tall = bytes(&graph(&long_function(12_000)), Format::Png);
    let height = u32::from_be_bytes(tall[20..24].try_into().unwrap());
    assert!((31_000..=32_000).contains(&height), "{height}");
}

#[test]
fn a_pdf_is_whole_and_carries_its_font() {
    let pdf = text(&named("λ"), Format::Pdf);
    assert!(pdf.starts_with("%PDF-") && pdf.trim_end().ends_with("%%EOF"));
    assert!(pdf.contains("/FontFile2") && pdf.contains("<03BB>"));
}

#[test]
fn edges_that_share_a_trunk_share_its_points_in_the_geometry() {
    let graph =
        graph("0 Start next=1\n 1 A next=2\n 2 B next=3\n 3 C x=0 next=4\n 4 D next=5\n 5 E x=0");
    let geometry: Value = serde_json::from_slice(&bytes(&graph, Format::Json)).unwrap();
    let edges = geometry["edges"].as_array().unwrap().iter().filter(|edge| edge["name"] == "x");
    let paths: Vec<&Vec<Value>> = edges.map(|edge| edge["paths"][0].as_array().unwrap()).collect();
    assert_eq!(paths[0][..4], paths[1][..4]);
    assert_eq!(geometry["nodes"][0]["y"], 0.0);
}

#[test]
fn dot_and_mermaid_hold_every_box_and_edge() {
    let graph = graph(LOOP_NEST);
    let edges = picture(&graph, &View::default()).edges().len();
    assert_eq!(text(&graph, Format::Dot).matches(" -> ").count(), edges);
    assert_eq!(text(&graph, Format::Dot).matches("fillcolor").count(), 21);
    assert_eq!(text(&graph, Format::Mermaid).matches("->").count(), edges);
}

#[test]
fn an_empty_graph_exports_in_every_format() {
    for &format in Format::ALL {
        assert!(!bytes(&graph(""), format).is_empty(), "{format:?}");
    }
}

#[test]
fn a_letter_that_hack_lacks_is_drawn_in_an_installed_font_and_can_be_searched_for() {
    // Two letters that no font has are the same box.
    let [one, other] = ['א', 'ש'].map(|letter| bytes(&named(&letter.to_string()), Format::Png));
    assert_eq!(one != other, SystemFont::having('א').is_some());
    assert!(page_of(&bytes(&named("語"), Format::Pdf)).contains("/ActualText <FEFF8A9E>"));
}

/// The drawing commands, which are the last stream of the file.
fn page_of(pdf: &[u8]) -> String {
    let opening = b">>\nstream\n";
    let start = pdf.windows(opening.len()).rposition(|window| window == opening).unwrap();
    std::io::read_to_string(flate2::read::ZlibDecoder::new(&pdf[start + opening.len()..])).unwrap()
}

#[test]
fn a_picture_that_is_too_large_for_a_format_says_so() {
    let complaining = |steps| {
        let graph = graph(&long_function(steps));
        let fills = Fills::new(&graph, &Flow::new(&graph), Colouring::Auto, Theme::Dark);
        let picture = picture(&graph, &View::default());
        let formats = Format::ALL.iter().copied();
        Vec::from_iter(formats.filter(|&it| shortcoming(&picture, &fills, it).is_some()))
    };
    assert_eq!(complaining(400), []);
    assert_eq!(complaining(500), [Format::Mermaid]);
    assert_eq!(complaining(4_000), [Format::Png, Format::Pdf, Format::Mermaid]);
}

#[test]
fn a_picture_is_the_same_under_both_of_the_compilers_package_names() {
    let [old, new] = ["org.graalvm.compiler", "jdk.graal.compiler"]
        .map(|package| text(&graph_in(package, LOOP_NEST), Format::Svg));
    assert_eq!(old, new);
    assert!(new.contains(">Phi<") && new.contains(">call<"));
}
