/*
 * @test
 * @summary HotSpot's forms of compile commands are understood, and echoed as it does until one is `quiet`.
 * @requires jdk.version.major <= 21
 * @run main/othervm -XX:CompileCommand=compileonly,CompileCommandForms::* -XX:CompileOnly=.twice,p/Other
 *      -XX:CompileCommand=option,p.Other::run,intx,MaxNodeLimit,70000,Vectorize,ccstrlist,DisableIntrinsic,_bitCount_i,_hashCode
 *      -XX:CompileCommand=CompileThresholdScaling,p/Other.run,0.5 -XX:CompileCommand=exclude,p/Other,run,(I)V,false
 *      -XX:CompileCommand=DontInline,*Other.<init> CompileCommandForms
 * @run main/othervm -XX:CompileCommand=inline,p.Other::* -XX:CompileCommand=quiet -XX:CompileCommand=break,p.Other::*
 *      -XX:CompileOnly=::twice,p.Other CompileCommandForms
 */
public class CompileCommandForms {
    public static void main(String[] args) {
        System.out.println("started");
    }
}
