import java.util.*;

/** Adds up a day's sales by aisle. It is slower than it need be, and docs/explain.md finds out why. */
public class Checkout {
    static final int PRODUCTS = 1000;
    static final int AISLES = 16;

    record Sale(int product, int quantity) {}

    static final Collection<Integer> onOffer = new ArrayList<>();
    static final Map<Integer, Long> takings = new HashMap<>();

    static long price(Sale sale) {
        long cents = (199 + sale.product()) * sale.quantity();
        return onOffer.contains(sale.product()) ? cents * 9 / 10 : cents;
    }

    static void ring(Sale sale) {
        long cents = price(sale);
        takings.merge(sale.product() % AISLES, cents, Long::sum);
    }

    public static void main(String[] args) {
        for (int product = 0; product < PRODUCTS; product += 5) onOffer.add(product);
        for (int i = 0; i < 20_000_000; i++) ring(new Sale(i % PRODUCTS, 1 + i % 3));
        System.out.println("aisle 7 took " + takings.get(7));
    }
}
