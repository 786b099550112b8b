import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The library's sorts: objects under several comparators, strings in natural order, and ints. */
public class Sorting {
    static final int PEOPLE = 20_000;
    static final int SLICE = 400;
    static final int REPEATS = 380;

    record Person(int id, String name, int age, double score) {}

    static final List<Comparator<Person>> ORDERS = List.of(
            (a, b) -> Double.compare(a.score(), b.score()),
            Comparator.comparing(Person::name),
            Comparator.comparingInt(Person::age).reversed().thenComparing(Person::name).thenComparingInt(Person::id));

    static final List<Person> POPULATION = generate();

    static List<Person> generate() {
        String[] syllables = {"an", "bel", "cor", "da", "el", "fin", "gar", "hal", "is", "jo", "ka", "lin"};
        Random random = new Random(8);
        List<Person> people = new ArrayList<>();
        for (int id = 0; id < PEOPLE; id++) {
            StringBuilder name = new StringBuilder();
            for (int count = 2 + random.nextInt(3); count > 0; count--) {
                name.append(syllables[random.nextInt(syllables.length)]);
            }
            people.add(new Person(id, name.toString(), 18 + random.nextInt(60), random.nextDouble()));
        }
        return people;
    }

    static long sortPeople(List<Person> people, Comparator<Person> order) {
        List<Person> sorted = new ArrayList<>(people);
        sorted.sort(order);
        long sum = 0;
        for (Person person : sorted) {
            sum = sum * 31 + person.id();
        }
        return sum;
    }

    static long sortNames(List<Person> people) {
        List<String> names = new ArrayList<>();
        for (Person person : people) {
            names.add(person.name());
        }
        Collections.sort(names);
        return names.hashCode();
    }

    static long sortScores(List<Person> people) {
        int[] scores = new int[people.size()];
        Arrays.setAll(scores, i -> (int) (people.get(i).score() * 1e6));
        Arrays.sort(scores);
        return Arrays.hashCode(scores);
    }

    static long round() {
        long sum = 0;
        for (int i = 0; i < REPEATS; i++) {
            int from = i * 997 % (PEOPLE - SLICE);
            List<Person> people = POPULATION.subList(from, from + SLICE);
            for (Comparator<Person> order : ORDERS) {
                sum = sum * 31 + sortPeople(people, order);
            }
            sum = sum * 31 + sortNames(people) + sortScores(people);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, Sorting::round);
    }
}
