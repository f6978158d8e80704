// Runs every public method of the test classes. It needs no test framework, so the same program runs under .NET and Mono.
using System;
using System.Linq;
using System.Reflection;
using Trackspace;

static class Program
{
    // What the C compiler says of each structure's layout.
    public static string LayoutFile;

    static int Main(string[] arguments)
    {
        LayoutFile = arguments[0];
        int failures = 0;
        var tests = new[] { typeof(SafetyTests), typeof(AnswerTests) }.SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static));
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"{test.Name} failed: {failure.InnerException}");
                failures++;
            }
        }
        Console.WriteLine($"{tests.Count() - failures} passed, {failures} failed");
        return failures;
    }

    public static void Expect(bool holds, string what = "")
    {
        if (!holds) throw new InvalidOperationException("expected " + what);
    }

    public static void Near(double found, double expected, double tolerance = 1e-4) =>
        Expect(Math.Abs(found - expected) <= tolerance, expected + ", but found " + found);

    public static void Throws<T>(Action call, string words = "") where T : Exception
    {
        try
        {
            call();
        }
        catch (T error) when (error.Message.Contains(words))
        {
            return;
        }
        Expect(false, typeof(T).Name);
    }

    // 1,000 m along x, from 4 m on the left (+y) to 6 m on the right.
    public static Track Straight() => Track.FromCentreline(
        Enumerable.Range(0, 101).Select(x => new CentrePoint { Position = new Double3(10 * x, 0, 0), WidthLeft = 4, WidthRight = 6 }).ToArray(),
        new TrackOptions { Closure = Closure.Open });
}
