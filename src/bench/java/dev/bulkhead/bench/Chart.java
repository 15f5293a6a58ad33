package dev.bulkhead.bench;

import dev.bulkhead.bench.rig.Figure;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Draws the figures as bars. It has no background, and its colours stand out from both white and black. */
final class Chart {

    private static final String INK = "#768390";
    private static final String MET = "#2f81d6";
    private static final String MISSED = "#d9730d";
    private static final int WIDTH = 880;
    private static final int ROW = 24;
    private static final int BARS_FROM = 340;
    private static final int BARS_WIDTH = 320;

    private final StringBuilder body = new StringBuilder();
    private int y;

    private Chart() {}

    static String svg(List<Figure> figures) {
        Chart chart = new Chart();
        chart.ratios(only(Figure.Ratio.class, figures));
        chart.costs(only(Figure.Cost.class, figures));
        return String.format(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$d\" height=\"%2$d\" viewBox=\"0 0 %1$d %2$d\""
                        + " font-family=\"sans-serif\" font-size=\"13\" fill=\"%3$s\">\n"
                        + "<title>Bulkhead beside its peers and its goals</title>\n%4$s</svg>\n",
                WIDTH, chart.y, INK, chart.body);
    }

    private void ratios(List<Figure.Ratio> ratios) {
        double longest = ratios.stream()
                .mapToDouble(ratio -> Math.max(ratio.value(), ratio.goal().orElse(1)))
                .max()
                .orElse(1);
        section("The peer's time over Bulkhead's: longer is better, and a mark is the goal", ratios, ratio -> {
            bar(ratio, ratio.value() / longest);
            ratio.goal().ifPresent(goal -> mark(goal / longest));
        });
    }

    /** Their units differ, so each is drawn against its own limit, and cut off at twice that. */
    private void costs(List<Figure.Cost> costs) {
        section("Costs: shorter is better, and a mark is the limit", costs, cost -> {
            bar(cost, Math.min(1, cost.value() / cost.limit() / 2));
            mark(0.5);
        });
    }

    private <T extends Figure> void section(String heading, List<T> figures, Consumer<T> drawing) {
        if (figures.isEmpty()) {
            return;
        }
        text(8, "font-weight=\"bold\"", heading);
        for (T figure : figures) {
            y += ROW;
            drawing.accept(figure);
        }
        y += ROW * 3 / 2;
    }

    private void bar(Figure figure, double share) {
        text(BARS_FROM - 10, "text-anchor=\"end\"", figure.label());
        rectangle(BARS_FROM, Math.max(1, share * BARS_WIDTH), 14, figure.missed() ? MISSED : MET);
        text(BARS_FROM + BARS_WIDTH + 76, "text-anchor=\"end\" font-weight=\"bold\"", figure.shown());
        figure.target()
                .ifPresent(goal -> text(
                        BARS_FROM + BARS_WIDTH + 86,
                        "text-anchor=\"start\"",
                        goal + (figure.missed() ? ", missed" : "")));
    }

    private void mark(double share) {
        rectangle(BARS_FROM + share * BARS_WIDTH - 1.5, 3, 22, INK);
    }

    private void rectangle(double x, double width, int height, String colour) {
        body.append(String.format(
                Locale.ROOT,
                "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
                x,
                y + (ROW - height) / 2,
                width,
                height,
                colour));
    }

    private void text(int x, String attributes, String words) {
        String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
        body.append(String.format("<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y + 16, attributes, escaped));
    }

    private static <T> List<T> only(Class<T> type, List<Figure> figures) {
        return figures.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
