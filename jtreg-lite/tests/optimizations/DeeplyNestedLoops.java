/*
 * @test
 * @summary Thirty nested loops, each with an object of its own, fit the budget of a compilation.
 */
public class DeeplyNestedLoops {
    record Point(int x, int y) {}

    // @jit tier 4
    static int nested(int once, int sum) {
        for (int i0 = 0; i0 < once; i0++) { Point p0 = new Point(sum++, i0);
        for (int i1 = 0; i1 < once; i1++) { Point p1 = new Point(sum++, i1);
        for (int i2 = 0; i2 < once; i2++) { Point p2 = new Point(sum++, i2);
        for (int i3 = 0; i3 < once; i3++) { Point p3 = new Point(sum++, i3);
        for (int i4 = 0; i4 < once; i4++) { Point p4 = new Point(sum++, i4);
        for (int i5 = 0; i5 < once; i5++) { Point p5 = new Point(sum++, i5);
        for (int i6 = 0; i6 < once; i6++) { Point p6 = new Point(sum++, i6);
        for (int i7 = 0; i7 < once; i7++) { Point p7 = new Point(sum++, i7);
        for (int i8 = 0; i8 < once; i8++) { Point p8 = new Point(sum++, i8);
        for (int i9 = 0; i9 < once; i9++) { Point p9 = new Point(sum++, i9);
        for (int i10 = 0; i10 < once; i10++) { Point p10 = new Point(sum++, i10);
        for (int i11 = 0; i11 < once; i11++) { Point p11 = new Point(sum++, i11);
        for (int i12 = 0; i12 < once; i12++) { Point p12 = new Point(sum++, i12);
        for (int i13 = 0; i13 < once; i13++) { Point p13 = new Point(sum++, i13);
        for (int i14 = 0; i14 < once; i14++) { Point p14 = new Point(sum++, i14);
        for (int i15 = 0; i15 < once; i15++) { Point p15 = new Point(sum++, i15);
        for (int i16 = 0; i16 < once; i16++) { Point p16 = new Point(sum++, i16);
        for (int i17 = 0; i17 < once; i17++) { Point p17 = new Point(sum++, i17);
        for (int i18 = 0; i18 < once; i18++) { Point p18 = new Point(sum++, i18);
        for (int i19 = 0; i19 < once; i19++) { Point p19 = new Point(sum++, i19);
        for (int i20 = 0; i20 < once; i20++) { Point p20 = new Point(sum++, i20);
        for (int i21 = 0; i21 < once; i21++) { Point p21 = new Point(sum++, i21);
        for (int i22 = 0; i22 < once; i22++) { Point p22 = new Point(sum++, i22);
        for (int i23 = 0; i23 < once; i23++) { Point p23 = new Point(sum++, i23);
        for (int i24 = 0; i24 < once; i24++) { Point p24 = new Point(sum++, i24);
        for (int i25 = 0; i25 < once; i25++) { Point p25 = new Point(sum++, i25);
        for (int i26 = 0; i26 < once; i26++) { Point p26 = new Point(sum++, i26);
        for (int i27 = 0; i27 < once; i27++) { Point p27 = new Point(sum++, i27);
        for (int i28 = 0; i28 < once; i28++) { Point p28 = new Point(sum++, i28);
        for (int i29 = 0; i29 < once; i29++) { Point p29 = new Point(sum++, i29);
        sum *= 3;
        sum += p29.x(); } sum += p28.x(); } sum += p27.x(); } sum += p26.x(); } sum += p25.x(); } sum += p24.x(); }
        sum += p23.x(); } sum += p22.x(); } sum += p21.x(); } sum += p20.x(); } sum += p19.x(); } sum += p18.x(); }
        sum += p17.x(); } sum += p16.x(); } sum += p15.x(); } sum += p14.x(); } sum += p13.x(); } sum += p12.x(); }
        sum += p11.x(); } sum += p10.x(); } sum += p9.x(); } sum += p8.x(); } sum += p7.x(); } sum += p6.x(); }
        sum += p5.x(); } sum += p4.x(); } sum += p3.x(); } sum += p2.x(); } sum += p1.x(); } sum += p0.x(); }
        return sum;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) total += nested(i % 8 == 0 ? 0 : 1, i);
        System.out.println(total);
    }
}
