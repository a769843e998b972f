// Runs the C# export for runtimes.py.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;

class Driver
{
    static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var crowd = new Crowd();
        var known = new Dictionary<double, Crowd.Agent>();
        var watch = new Stopwatch();
        for (string line; (line = Console.ReadLine()) != null;)
        {
            double[] v = line.Replace("nan", "NaN").Replace("inf", "Infinity").Split(' ').Select(double.Parse).ToArray();
            if (v[0] == 0) { crowd = new Crowd(); known.Clear(); continue; }
            if (v[0] == 1)
            {
                crowd.SetWalls(Enumerable.Range(0, v.Length / 4).Select(n => 1 + 4 * n)
                    .Select(i => new Crowd.Wall(v[i], v[i + 1], v[i + 2], v[i + 3])));
                continue;
            }
            if (v[0] == 3)
            {
                byte[] saved = crowd.Save(known.Values.ToList());
                known = known.Keys.Zip((crowd = new Crowd()).Restore(saved), Tuple.Create).ToDictionary(it => it.Item1, it => it.Item2);
                continue;
            }
            if (v[0] == 4)
            {
                int columns = (int)v[1];
                string tiles = string.Concat(v.Skip(3).Select(tile => tile > 1 ? (char)tile : tile == 1 ? '#' : '.'));
                var rows = Enumerable.Range(0, tiles.Length / columns).Select(row => tiles.Substring(row * columns, columns));
                try { crowd.SetTiles(rows.ToList(), v[2]); } catch (ArgumentException) { }
                continue;
            }
            if (v[0] == 5)
            {
                var path = crowd.FindPath(new Crowd.Vec(v[1], v[2]), new Crowd.Vec(v[3], v[4]), v[5]);
                var head = new double[] { path.Length, path.Reaches ? 1 : 0, path.Points.Length };
                var all = head.Concat(path.Points.SelectMany(point => new[] { point.X, point.Y }));
                Console.WriteLine(string.Join(" ", all.Select(n => n.ToString("G17"))));
                continue;
            }
            var agents = new List<Crowd.Agent>();
            for (int i = 2; i < v.Length; i += 16)
            {
                var a = known[v[i]] = known.ContainsKey(v[i]) ? known[v[i]] : new Crowd.Agent();
                a.X = v[i + 1]; a.Y = v[i + 2]; a.Vx = v[i + 3]; a.Vy = v[i + 4]; a.Radius = v[i + 5];
                a.MaxSpeed = v[i + 6]; a.WishX = v[i + 7]; a.WishY = v[i + 8]; a.Yields = v[i + 12] == 1;
                a.Goal = v[i + 9] == 1 ? new Crowd.Vec(v[i + 10], v[i + 11]) : (Crowd.Vec?)null;
                a.Priority = v[i + 13]; a.Heading = v[i + 15];
                agents.Add(a);
            }
            for (int k = 0; k < agents.Count; k++) agents[k].Target = agents.ElementAtOrDefault((int)v[16 + 16 * k]);
            watch.Restart();
            long before = GC.GetAllocatedBytesForCurrentThread();
            crowd.Step(agents, v[1]);
            long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            double seconds = watch.Elapsed.TotalSeconds;
            var numbers = agents.SelectMany(a => new[] { a.X, a.Y, a.Vx, a.Vy, a.Heading, (int)a.Status })
                .Select(n => n.ToString("G17"));
            Console.WriteLine(seconds + " " + allocated + " " + string.Join(" ", numbers));
        }
    }
}
